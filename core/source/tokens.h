#pragma once

#include "source/translation_unit.h"

namespace wd {

struct SourceToken {
    std::string_view text;
    unsigned offset = 0;
    bool isName = false; ///< Identifiers and keywords count as names.

    unsigned end() const { return offset + static_cast<unsigned>(text.size()); }
};

/// A Directive is a preprocessor line. Its first token is the #.
struct Directive {
    std::vector<SourceToken> tokens;

    std::string_view name() const { return tokens.size() > 1 ? tokens[1].text : ""; }
    unsigned begin() const { return tokens.front().offset; }
    unsigned end() const { return tokens.back().end(); }
    /// Returns 1 for a directive that opens a condition, and -1 for one that closes it.
    int nesting() const { return name().starts_with("if") ? 1 : name() == "endif" ? -1 : 0; }
    bool isConditional() const { return nesting() != 0 || name().starts_with("el"); }
};

/// A TokenizedFile is one of the user's files before preprocessing, without comments. It points into the unit.
struct TokenizedFile {
    CXFile file = nullptr;
    std::string path;
    std::string_view text;
    std::vector<SourceToken> tokens; ///< These are the tokens outside directives.
    std::vector<Directive> directives;

    Location locate(unsigned offset) const;
};

/// The source comes first, and then the user's headers.
std::vector<TokenizedFile> tokenizeUserFiles(const TranslationUnit& unit);

} // namespace wd
