#pragma once

#include "compiler/compile.h"

#include <clang-c/Index.h>

#include <mutex>

namespace wd {

/// Takes libclang's string.
std::string toString(CXString string);
std::vector<CXCursor> childrenOf(CXCursor cursor);
/// The user's declarations below `scope`, with namespaces and extern "C" opened. Those go to `scopes`, if it is given.
std::vector<CXCursor> declarationsIn(CXCursor scope, std::vector<CXCursor>* scopes = nullptr);
bool hasAttribute(CXCursor declaration, CXCursorKind attribute);
/// Where a macro was used, for what came out of one.
Location locationOf(CXSourceLocation location);

/// A byte of a file, where a macro was used for what came out of one.
struct FilePosition {
    explicit FilePosition(CXSourceLocation location);
    bool isIn(CXFile other) const { return clang_File_isEqual(file, other) != 0; }

    CXFile file = nullptr;
    unsigned offset = 0;
};

/// A source as libclang reads it, on the stand-in headers that NVRTC gets. Its errors mean little, since the real
/// compiler knows more.
///
/// A source that includes the toolkit's headers, or is being edited, is kept, and from its second reading on they are
/// precompiled in memory. So two readings of one source at one depth take turns, and one thread cannot hold both.
class TranslationUnit {
public:
    enum class Depth : std::uint8_t {
        Declarations,
        Bodies,
        Editing, ///< Bodies and macros, with CUDA's built-in functions declared.
    };
    using Completions = std::unique_ptr<CXCodeCompleteResults, decltype(&clang_disposeCodeCompleteResults)>;

    struct Diagnostic {
        bool isError = false;
        std::string message;
        CXSourceLocation location;
        CXSourceLocation firstNote;
    };

    struct Inclusion {
        CXFile file = nullptr;
        std::string path;
        bool isUsers = false;
        std::vector<CXSourceLocation> includedFrom; ///< The nearest directive first.
    };

    /// `sources` gives the options and the unsaved headers.
    TranslationUnit(const TextFile& file, const Sources& sources, Depth depth = Depth::Declarations);
    ~TranslationUnit();
    TranslationUnit(const TranslationUnit&) = delete;
    TranslationUnit& operator=(const TranslationUnit&) = delete;

    CXTranslationUnit handle() const;
    CXCursor cursor() const { return clang_getTranslationUnitCursor(handle()); }
    std::vector<Diagnostic> diagnostics() const;
    /// Those in the file itself, from `firstLine` on.
    Findings errorsFrom(int firstLine) const;

    /// Null where libclang fails.
    Completions complete(int line, int column) const;

    /// Each file that was read, once, the source first.
    const std::vector<Inclusion>& inclusions() const;
    /// The user's headers that were read or looked for.
    const InputFiles& inputs() const;
    bool includesToolkit() const;

private:
    struct Reading;

    static std::shared_ptr<Reading> readingFor(const std::vector<std::string>& key);

    Depth m_depth;
    std::shared_ptr<Reading> m_reading;
    std::unique_lock<std::mutex> m_turn;
};

/// One that exists only in Warpdesk's memory.
bool isBuiltInHeader(std::string_view path);

/// Those of -I, however it was given.
std::vector<std::string> includeFoldersOf(const CompileOptions& options);

} // namespace wd
