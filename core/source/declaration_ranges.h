#pragma once

#include "source/tokens.h"

#include <algorithm>

namespace wd {

/// A PlacedCursor is a declaration with the byte range that libclang gives it.
struct PlacedCursor {
    explicit PlacedCursor(CXCursor declaration);

    CXCursor cursor;
    FilePosition begin;
    unsigned end = 0;
};

/// A DeclarationRange is the smallest text that can be removed as a whole: a declaration with its attributes, the
/// declarations that one macro makes, or text for which libclang gave no cursor.
struct DeclarationRange {
    std::span<const SourceToken> tokens;
    std::vector<CXCursor> declarations;

    unsigned begin() const { return tokens.front().offset; }
    unsigned end() const { return tokens.back().end(); }
    bool has(std::string_view token) const { return std::ranges::count(tokens, token, &SourceToken::text) > 0; }
};

/// Splits some tokens of `file` into ranges. libclang's extents are not enough, because without the host's headers it
/// drops some declarations and cuts others short. The lines that open and close `scopes` belong to no range.
std::vector<DeclarationRange> splitIntoDeclarationRanges(const TokenizedFile& file, std::span<const SourceToken> tokens,
                                                         std::span<const PlacedCursor> declarations,
                                                         std::span<const PlacedCursor> scopes = {});
/// Returns the ranges between the braces of a class.
std::vector<DeclarationRange> membersOf(const TokenizedFile& file, const DeclarationRange& declarationRange,
                                        CXCursor record);

bool isFunction(CXCursor declaration);
bool isRecord(CXCursor declaration);

} // namespace wd
