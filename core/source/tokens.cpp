#include "source/tokens.h"

#include <algorithm>

namespace wd {
namespace {

/// Tells whether the blanks between two tokens hold a line end that no backslash continues.
bool endsLine(std::string_view blanks) {
    return std::ranges::count(blanks, '\n') > std::ranges::count(blanks, '\\');
}

TokenizedFile tokenize(CXTranslationUnit unit, const TranslationUnit::Inclusion& inclusion) {
    std::size_t size = 0;
    const char* bytes = clang_getFileContents(unit, inclusion.file, &size);
    TokenizedFile result{inclusion.file, inclusion.path, {bytes, bytes ? size : 0}};
    CXToken* tokens = nullptr;
    unsigned count = 0;
    clang_tokenize(unit,
                   clang_getRange(clang_getLocationForOffset(unit, inclusion.file, 0),
                                  clang_getLocationForOffset(unit, inclusion.file, static_cast<unsigned>(size))),
                   &tokens, &count);
    bool startsLine = true;
    bool inDirective = false;
    unsigned previousEnd = 0;
    for (const CXToken token : std::span(tokens, count)) {
        const CXSourceRange extent = clang_getTokenExtent(unit, token);
        unsigned begin = FilePosition(clang_getRangeStart(extent)).offset;
        const unsigned end = FilePosition(clang_getRangeEnd(extent)).offset;
        if (begin < previousEnd || end > result.text.size()) continue;
        if (endsLine(result.text.substr(previousEnd, begin - previousEnd))) {
            startsLine = true;
            inDirective = false;
        }
        previousEnd = end;
        const CXTokenKind kind = clang_getTokenKind(token);
        if (kind == CXToken_Comment) continue;
        // A token in the first column of a continued line starts at the backslash.
        while (begin + 1 < end && std::string_view("\\\r\n").find(result.text[begin]) != std::string_view::npos)
            ++begin;
        const SourceToken read{result.text.substr(begin, end - begin), begin,
                               kind == CXToken_Identifier || kind == CXToken_Keyword};
        if (std::exchange(startsLine, false) && read.text == "#") {
            inDirective = true;
            result.directives.emplace_back();
        }
        (inDirective ? result.directives.back().tokens : result.tokens).push_back(read);
    }
    clang_disposeTokens(unit, tokens, count);
    return result;
}

} // namespace

Location TokenizedFile::locate(unsigned offset) const {
    const std::string_view before = text.substr(0, offset);
    return {path, static_cast<int>(std::ranges::count(before, '\n')) + 1,
            static_cast<int>(offset - (before.rfind('\n') + 1)) + 1};
}

std::vector<TokenizedFile> tokenizeUserFiles(const TranslationUnit& unit) {
    std::vector<TokenizedFile> files;
    for (const TranslationUnit::Inclusion& inclusion : unit.inclusions())
        if (inclusion.isUsers) files.push_back(tokenize(unit.handle(), inclusion));
    return files;
}

} // namespace wd
