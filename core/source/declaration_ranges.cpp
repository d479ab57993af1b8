#include "source/declaration_ranges.h"

namespace wd {
namespace {

class Splitter {
public:
    Splitter(const TokenizedFile& file, std::span<const SourceToken> tokens, std::span<const PlacedCursor> declarations,
             std::span<const PlacedCursor> scopes)
        : m_file(file), m_tokens(tokens), m_scopes(scopes) {
        for (const PlacedCursor& placed : declarations)
            if (placed.begin.isIn(file.file) && !tokens.empty() && placed.begin.offset >= tokens.front().offset)
                m_pending.push_back(placed);
        std::ranges::stable_sort(m_pending, {}, [](const PlacedCursor& placed) { return placed.begin.offset; });
    }

    std::vector<DeclarationRange> split() {
        for (m_index = 0; m_index < m_tokens.size(); ++m_index) {
            if (startsNewRange()) finishBefore(m_index);
            for (; atDeclaration(); ++m_next) {
                m_declarations.push_back(m_pending[m_next].cursor);
                m_reach = std::max(m_reach, m_pending[m_next].end);
            }
            if (m_declarations.empty() && isScopeBoundary()) {
                m_first = m_index + 1;
                continue;
            }
            if (token().text == "{" || token().text == "(") ++m_depth;
            if (token().text == "}" || token().text == ")") m_depth = std::max(m_depth - 1, 0);
            if (endsRange()) finishBefore(m_index + 1);
        }
        finishBefore(m_tokens.size());
        return std::move(m_ranges);
    }

private:
    const SourceToken& token() const { return m_tokens[m_index]; }
    bool atDeclaration() const { return m_next < m_pending.size() && m_pending[m_next].begin.offset < token().end(); }

    bool followsCondition() const {
        const auto next =
            std::ranges::upper_bound(m_file.directives, m_tokens[m_index - 1].offset, {}, &Directive::begin);
        return std::any_of(next, std::ranges::upper_bound(m_file.directives, token().offset, {}, &Directive::begin),
                           std::mem_fn(&Directive::isConditional));
    }

    /// Words with no cursor join the declaration that follows, as its attributes, unless an #if keeps them apart.
    bool startsNewRange() const {
        if (m_index == m_first || token().offset < m_reach) return false;
        if (m_declarations.empty()) return (m_depth == 0 || atDeclaration()) && followsCondition();
        return m_depth == 0 && (atDeclaration() || token().text == "}" || token().text == "namespace");
    }

    bool isScopeBoundary() const {
        if (m_depth > 0) return false;
        if (token().text == "}") return true;
        const std::span<const SourceToken> before = m_tokens.subspan(m_first, m_index - m_first);
        if (token().text == "{")
            return std::ranges::count(before, "namespace", &SourceToken::text) > 0 ||
                   (!before.empty() && before.back().text.starts_with("\"C"));
        // A macro may open or close a scope.
        return token().isName && token().text != "namespace" && token().text != "inline" && token().text != "extern" &&
               std::ranges::any_of(m_scopes, [&](const PlacedCursor& scope) {
                   return scope.begin.isIn(m_file.file) &&
                          (scope.begin.offset == token().offset || scope.end == token().end());
               });
    }

    bool endsRange() {
        if (token().end() < m_reach) return false;
        // The branches of an #if may each open the same brace, so libclang's end of a body overrides the count.
        if (token().end() == m_reach && (token().text == "}" || token().text == ":")) m_depth = 0;
        if (m_depth > 0) return false;
        if (token().text == ";") return true;
        if (m_declarations.empty()) return token().text == "}";
        const CXCursor last = m_declarations.back();
        return last.kind == CXCursor_CXXAccessSpecifier ||
               (isFunction(last) &&
                (token().text == "}" ||
                 (token().end() == m_reach && clang_isCursorDefinition(last) && !clang_CXXMethod_isDefaulted(last))));
    }

    void finishBefore(std::size_t end) {
        if (end > m_first)
            m_ranges.push_back({m_tokens.subspan(m_first, end - m_first), std::exchange(m_declarations, {})});
        m_first = end;
        m_depth = 0;
    }

    const TokenizedFile& m_file;
    std::span<const SourceToken> m_tokens;
    std::span<const PlacedCursor> m_scopes;
    std::vector<PlacedCursor> m_pending;
    std::size_t m_next = 0; ///< This indexes m_pending.
    std::vector<DeclarationRange> m_ranges;

    // These members describe the current range.
    std::size_t m_first = 0;
    std::size_t m_index = 0;
    std::vector<CXCursor> m_declarations;
    unsigned m_reach = 0; ///< The range's declarations end at this offset.
    int m_depth = 0;
};

} // namespace

PlacedCursor::PlacedCursor(CXCursor declaration)
    : cursor(declaration), begin(clang_getRangeStart(clang_getCursorExtent(declaration))) {
    const FilePosition last(clang_getRangeEnd(clang_getCursorExtent(declaration)));
    end = last.isIn(begin.file) ? last.offset : begin.offset;
}

std::vector<DeclarationRange> splitIntoDeclarationRanges(const TokenizedFile& file, std::span<const SourceToken> tokens,
                                                         std::span<const PlacedCursor> declarations,
                                                         std::span<const PlacedCursor> scopes) {
    return Splitter(file, tokens, declarations, scopes).split();
}

std::vector<DeclarationRange> membersOf(const TokenizedFile& file, const DeclarationRange& declarationRange,
                                        CXCursor record) {
    const auto open = std::ranges::find(declarationRange.tokens, "{", &SourceToken::text);
    const auto close =
        std::ranges::lower_bound(declarationRange.tokens, PlacedCursor(record).end, {}, &SourceToken::end);
    if (close == declarationRange.tokens.end() || close->text != "}" || open >= close) return {};
    std::vector<PlacedCursor> members;
    for (const CXCursor member : childrenOf(record))
        if (clang_isDeclaration(member.kind)) members.emplace_back(member);
    return splitIntoDeclarationRanges(file, {open + 1, close}, members);
}

bool isFunction(CXCursor declaration) {
    constexpr std::array kKinds{CXCursor_FunctionDecl, CXCursor_FunctionTemplate, CXCursor_CXXMethod,
                                CXCursor_Constructor,  CXCursor_Destructor,       CXCursor_ConversionFunction};
    return std::ranges::count(kKinds, declaration.kind) > 0;
}

bool isRecord(CXCursor declaration) {
    constexpr std::array kKinds{CXCursor_StructDecl, CXCursor_ClassDecl, CXCursor_UnionDecl, CXCursor_ClassTemplate,
                                CXCursor_ClassTemplatePartialSpecialization};
    return std::ranges::count(kKinds, declaration.kind) > 0;
}

} // namespace wd
