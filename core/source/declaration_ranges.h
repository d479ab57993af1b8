#pragma once

#include "source/tokens.h"

#include <algorithm>

namespace wd {

/// A declaration, and the bytes that libclang gives it.
struct PlacedCursor {
    explicit PlacedCursor(CXCursor declaration);

    CXCursor cursor;
    FilePosition begin;
    unsigned end = 0;
};

/// The least text that can be taken out whole: a declaration with all that belongs to it, the declarations that one
/// macro makes, or something that libclang gave no cursor for.
struct DeclarationRange {
    std::span<const SourceToken> tokens;
    std::vector<CXCursor> declarations;

    unsigned begin() const { return tokens.front().offset; }
    unsigned end() const { return tokens.back().end(); }
    bool has(std::string_view token) const { return std::ranges::count(tokens, token, &SourceToken::text) > 0; }
};

/// Cuts some tokens of `file` into passages. libclang's extents alone will not do: without the host's headers it
/// drops some declarations and cuts others short. The lines that open and close `scopes` are in no passage.
std::vector<DeclarationRange> splitIntoDeclarationRanges(const TokenizedFile& file, std::span<const SourceToken> tokens,
                                                         std::span<const PlacedCursor> declarations,
                                                         std::span<const PlacedCursor> scopes = {});
/// Those between the braces of a class.
std::vector<DeclarationRange> membersOf(const TokenizedFile& file, const DeclarationRange& declarationRange,
                                        CXCursor record);

bool isFunction(CXCursor declaration);
bool isRecord(CXCursor declaration);

} // namespace wd
