#pragma once

#include "source/tokens.h"

#include <map>

namespace wd {

/// An Include is an #include in one of the user's files, classified by what NVRTC can do with it.
struct Include {
    enum class Kind : std::uint8_t {
        Users,
        Readable, ///< The header is a stand-in or the toolkit's, or an #if leaves it out.
        HostOnly, ///< The header is the host's, and never holds device code.
        Missing,
        Unreadable, ///< The header is the toolkit's, and needs a host compiler.
    };

    const Directive* directive = nullptr;
    std::string name; ///< The name is as written, without quotes or brackets.
    Kind kind = Kind::Readable;
    const TokenizedFile* target = nullptr; ///< Only Kind::Users has a target.

    bool isSkipped() const { return kind != Kind::Users && kind != Kind::Readable; }
};

class IncludeResolver {
public:
    /// `unreadable` names the headers that NVRTC is already known to fail in.
    IncludeResolver(const TranslationUnit& unit, std::span<const TokenizedFile> files, const CompileOptions& options,
                    std::span<const std::string> unreadable);

    std::vector<Include> includesOf(const TokenizedFile& file) const;
    /// Maps the path of each header that is not the user's to the name in the user's #include that led to it.
    std::map<std::string, std::string> origins() const;

private:
    const TokenizedFile* findUserFile(const TokenizedFile& from, const Directive& directive) const;

    const TranslationUnit& m_unit;
    std::span<const TokenizedFile> m_files;
    std::vector<std::string> m_folders;
    std::span<const std::string> m_unreadable;
    std::vector<FilePosition> m_notFound;
};

} // namespace wd
