#include "sim/debug/condition.h"

#include "base/text.h"
#include "ptx/lexer.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace wd::sim {
namespace {

using Number = Condition::Number;
using Term = Condition::Term;
using ptx::Token;

constexpr std::size_t kLongestText = 1000;
constexpr const char* kExample = "Write it as in C, such as: threadIdx.x == 3 && blockIdx.x > 0";

Number truth(bool value) {
    return {value ? 1.0 : 0.0};
}

Number arithmetic(double value, Number a, Number b) {
    const bool isInteger = a.isInteger && b.isInteger;
    return {isInteger ? std::trunc(value) : value, isInteger};
}

std::int64_t wholeOf(Number number) {
    return std::abs(number.value) < 0x1p63 ? static_cast<std::int64_t>(number.value) : 0;
}

struct Operator {
    std::string_view text;
    int precedence;
    Number (*apply)(Number a, Number b);
};

constexpr auto kOperators = std::to_array<Operator>({
    {"||", 1, [](Number a, Number b) { return truth(a.value != 0 || b.value != 0); }},
    {"&&", 2, [](Number a, Number b) { return truth(a.value != 0 && b.value != 0); }},
    {"==", 5, [](Number a, Number b) { return truth(a.value == b.value); }},
    {"!=", 5, [](Number a, Number b) { return truth(a.value != b.value); }},
    {"<=", 6, [](Number a, Number b) { return truth(a.value <= b.value); }},
    {">=", 6, [](Number a, Number b) { return truth(a.value >= b.value); }},
    {"|", 3, [](Number a, Number b) { return Number{static_cast<double>(wholeOf(a) | wholeOf(b))}; }},
    {"&", 4, [](Number a, Number b) { return Number{static_cast<double>(wholeOf(a) & wholeOf(b))}; }},
    {"<", 6, [](Number a, Number b) { return truth(a.value < b.value); }},
    {">", 6, [](Number a, Number b) { return truth(a.value > b.value); }},
    {"+", 7, [](Number a, Number b) { return arithmetic(a.value + b.value, a, b); }},
    {"-", 7, [](Number a, Number b) { return arithmetic(a.value - b.value, a, b); }},
    {"*", 8, [](Number a, Number b) { return arithmetic(a.value * b.value, a, b); }},
    {"/", 8, [](Number a, Number b) { return arithmetic(a.value / b.value, a, b); }},
    {"%", 8, [](Number a, Number b) { return arithmetic(std::fmod(a.value, b.value), a, b); }},
});

/// PTX's names and numbers are C's. Its lexer gives most operators a letter at a time.
class Parser {
public:
    explicit Parser(std::string_view text) : m_text(text), m_lexer(text, {}) {}

    Term parseAll() {
        Term term = parseBinary(1);
        if (!m_lexer.at(Token::Kind::End)) m_lexer.unexpected("an operator");
        return term;
    }

private:
    Term parseBinary(int lowestPrecedence) {
        for (Term left = parseUnary();;) {
            const std::string_view rest = m_text.substr(m_lexer.peek().offset);
            const auto found =
                std::ranges::find_if(kOperators, [&](const Operator& each) { return rest.starts_with(each.text); });
            if (found == kOperators.end() || found->precedence < lowestPrecedence) return left;
            for (const char letter : found->text) m_lexer.expect({&letter, 1});
            const Term right = parseBinary(found->precedence + 1);
            left = [apply = found->apply, left, right](const Condition::Lookup& lookup) {
                return apply(left(lookup), right(lookup));
            };
        }
    }

    Term parseUnary() {
        const ptx::Lexer::Nesting nesting(m_lexer);
        if (m_lexer.accept("!"))
            return [term = parseUnary()](const auto& lookup) { return truth(term(lookup).value == 0); };
        if (m_lexer.accept("-"))
            return [term = parseUnary()](const auto& lookup) {
                const Number number = term(lookup);
                return Number{-number.value, number.isInteger};
            };
        if (m_lexer.accept("(")) {
            Term inner = parseBinary(1);
            m_lexer.expect(")");
            return inner;
        }
        if (m_lexer.at(Token::Kind::Name))
            return [name = std::string(m_lexer.take().text)](const Condition::Lookup& lookup) {
                const std::optional<Number> number = lookup(name);
                if (!number) raise(Code::Usage, fmt::format("{} has no value here.", name), kExample);
                return *number;
            };
        const Token token = m_lexer.expect(Token::Kind::Number, "a name or a number");
        const bool isHex = token.text.starts_with("0x");
        const std::optional<std::uint64_t> whole =
            parseNumber<std::uint64_t>(token.text.substr(isHex ? 2 : 0), isHex ? 16 : 10);
        const std::optional<double> real = parseNumber<double>(token.text.substr(0, token.text.find('f')));
        if (!whole && !real) m_lexer.reject(token, fmt::format("{} is not a number.", token.text));
        return [number = whole ? Number{static_cast<double>(*whole)} : Number{*real, false}](const auto&) {
            return number;
        };
    }

    std::string_view m_text;
    ptx::Lexer m_lexer;
};

} // namespace

Result<Condition> Condition::parse(std::string_view text) {
    Condition condition;
    if (trimmed(text).empty()) return condition;
    if (text.size() > kLongestText) return fail(Code::Limit, "The condition is too long.", kExample);
    Result<Term> root = attempt([&] { return Parser(text).parseAll(); });
    if (!root) return fail(Code::Usage, fmt::format("\"{}\" is not a condition.", text), kExample);
    condition.m_root = std::move(*root);
    return condition;
}

Result<bool> Condition::holds(const Lookup& lookup) const {
    return attempt([&] { return !m_root || m_root(lookup).value != 0; });
}

} // namespace wd::sim
