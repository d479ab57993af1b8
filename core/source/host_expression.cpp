#include "source/host_expression.h"

#include "base/scalar_type.h"
#include "base/text.h"

#include <algorithm>

namespace wd::host {
namespace {

constexpr int kSum = 1;
constexpr int kProduct = 2;
constexpr int kPower = 3;
constexpr std::size_t kMaxTokens = 256; ///< A longer expression is not translated.

bool isNameLetter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) || letter == '_';
}

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

std::size_t tokenLength(std::string_view text) {
    for (const std::string_view sign :
         {"<<<", ">>>", "<<", ">>", "::", "->", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/="})
        if (text.starts_with(sign)) return sign.size();
    std::size_t end = 1;
    if (isDigit(text[0]) || (text[0] == '.' && text.size() > 1 && isDigit(text[1]))) {
        const auto isExponentSign = [&] {
            return contains("+-", text.substr(end, 1)) && contains("eE", text.substr(end - 1, 1));
        };
        while (end < text.size() &&
               (isNameLetter(text[end]) || text[end] == '.' || text[end] == '\'' || isExponentSign()))
            ++end;
    } else if (isNameLetter(text[0]) || text.starts_with("#define")) {
        while (end < text.size() && isNameLetter(text[end])) ++end;
    } else if (text[0] == '"' || text[0] == '\'') {
        while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
        ++end;
    }
    return std::min(end, text.size());
}

/// Returns the size of a built-in type such as "unsigned int", "size_t" or "float4".
std::optional<std::uint64_t> sizeOfType(Tokens words) {
    constexpr std::pair<std::string_view, std::uint64_t> kSizes[]{
        {"double", 8},  {"long", 8},  {"size_t", 8},  {"int64_t", 8}, {"short", 2},
        {"int16_t", 2}, {"half", 2},  {"__half", 2},  {"char", 1},    {"bool", 1},
        {"int8_t", 1},  {"float", 4}, {"int32_t", 4}, {"int", 4},     {"unsigned", 4}};
    for (const auto& [name, sizeBytes] : kSizes)
        for (std::string_view word : words) {
            if (word != "unsigned" && word.starts_with('u')) word.remove_prefix(1);
            if (word == name && words.size() <= 4 &&
                std::ranges::all_of(words, [](std::string_view each) { return isNameLetter(each[0]) || each == "::"; }))
                return sizeBytes;
            if (words.size() == 1 && word.size() == name.size() + 1 && word.starts_with(name) && isDigit(word.back()))
                return sizeBytes * static_cast<std::uint64_t>(word.back() - '0');
        }
    return std::nullopt;
}

std::string operand(const Expression& expression, int precedence) {
    return expression.precedence < precedence ? "(" + expression.text + ")" : expression.text;
}

Expression combine(const Expression& left, std::string_view sign, const Expression& right) {
    if (sign == "<<" || sign == ">>") {
        const Expression power{"2^" + operand(right, kPower + 1), true, kPower};
        return sign == "<<" && left.text == "1" ? power : combine(left, sign == "<<" ? "*" : "/", power);
    }
    const int precedence = sign == "+" || sign == "-" ? kSum : kProduct;
    const Expression result{fmt::format("{} {} {}", operand(left, precedence), sign, operand(right, precedence + 1)),
                            left.isInteger && right.isInteger, precedence};
    return sign == "/" && result.isInteger ? Expression{"floor(" + result.text + ")"} : result;
}

class Translator {
public:
    Translator(Tokens tokens, const VariableLookup& lookUp) : m_rest(tokens), m_lookUp(lookUp) {}

    std::optional<Expression> whole() {
        const std::optional<Expression> expression = binary(0);
        return m_rest.empty() ? expression : std::nullopt;
    }

private:
    std::string_view peek(std::size_t ahead = 0) const { return ahead < m_rest.size() ? m_rest[ahead] : ""; }
    void skip(std::size_t count) { m_rest = m_rest.subspan(std::min(count, m_rest.size())); }

    Tokens takeBrackets() {
        const Tokens inside = insideBrackets(m_rest);
        skip(inside.size() + 2);
        return inside;
    }

    std::optional<Expression> binary(std::size_t level) {
        constexpr std::array<std::string_view, 3> kSigns{"<< >>", "+ -", "* / %"};
        if (level == kSigns.size()) return unary();
        std::optional<Expression> left = binary(level + 1);
        while (left && std::ranges::count(split(kSigns[level], ' '), peek()) > 0) {
            const std::string_view sign = peek();
            skip(1);
            const std::optional<Expression> right = binary(level + 1);
            left = right ? std::optional(combine(*left, sign, *right)) : std::nullopt;
        }
        return left;
    }

    static std::optional<Expression> cast(Tokens type, std::optional<Expression> value) {
        const bool isInteger = std::ranges::count(type, "float") + std::ranges::count(type, "double") == 0;
        if (value && isInteger && !value->isInteger && !value->text.starts_with("ceil("))
            return Expression{"trunc(" + value->text + ")"};
        if (value) value->isInteger = isInteger;
        return value;
    }

    std::optional<Expression> unary() {
        if (peek() == "-") {
            skip(1);
            const std::optional<Expression> value = unary();
            return value ? std::optional(Expression{"-" + operand(*value, kPower + 1), value->isInteger, kSum})
                         : std::nullopt;
        }
        if (peek() == "(") {
            const Tokens inside = takeBrackets();
            return sizeOfType(inside) ? cast(inside, unary()) : translate(inside, m_lookUp);
        }
        if (peek() == "static_cast") {
            const Tokens type = upTo(m_rest, {">"});
            skip(type.size() + 1);
            return cast(type, unary());
        }
        if (peek() == "std") skip(2);
        std::string word(peek());
        if (word.empty()) return std::nullopt;
        skip(1);
        if (isDigit(word[0]) || word[0] == '.' || word == "true" || word == "false") return number(word);
        if (!isNameLetter(word[0])) return std::nullopt;
        if (peek() == "(") return call(word, takeBrackets());
        for (; peek() == "."; skip(2)) word += "." + std::string(peek(1));
        return peek() == "(" || peek() == "[" ? std::nullopt : m_lookUp(word);
    }

    static std::optional<Expression> number(std::string text) {
        std::erase(text, '\'');
        const Result<std::uint64_t> bits = parseScalar(ScalarType::F64, text);
        const bool isInteger = !isDigit(text[0])
                                   ? text[0] != '.'
                                   : text.starts_with("0x") || text.find_first_of(".eE") == std::string::npos;
        return bits ? std::optional(Expression{toText(ScalarType::F64, *bits), isInteger}) : std::nullopt;
    }

    std::optional<Expression> call(std::string name, Tokens inside) const {
        if (name == "sizeof")
            return sizeOfType(inside) ? std::optional(Expression{std::to_string(*sizeOfType(inside))}) : std::nullopt;
        if (const std::string_view type = name; sizeOfType({&type, 1}))
            return cast({&type, 1}, translate(inside, m_lookUp));
        name = lowercase(name);
        if (name == "ceilf" || name == "floorf" || name == "sqrtf") name.pop_back();
        const bool roundsUp =
            name == "cdiv" || (contains(name, "div") && (contains(name, "ceil") || contains(name, "up")));
        if (!roundsUp && std::ranges::count(split("min max ceil floor sqrt pow", ' '), name) == 0) return std::nullopt;
        std::vector<Expression> arguments;
        for (const Tokens argument : splitList(inside)) {
            const std::optional<Expression> value = translate(argument, m_lookUp);
            if (!value) return std::nullopt;
            arguments.push_back(*value);
        }
        if (roundsUp && arguments.size() != 2) return std::nullopt;
        if (roundsUp)
            return Expression{
                fmt::format("ceil({} / {})", operand(arguments[0], kProduct), operand(arguments[1], kPower))};
        return Expression{fmt::format("{}({})", name, join(arguments, ", ", &Expression::text)),
                          name.starts_with('m') && std::ranges::all_of(arguments, &Expression::isInteger)};
    }

    Tokens m_rest;
    const VariableLookup& m_lookUp;
};

} // namespace

std::vector<std::string_view> tokenize(std::string_view source) {
    std::vector<std::string_view> tokens;
    bool isInDefine = false;
    const auto skipTo = [&](std::string_view end, std::size_t past) {
        const std::size_t found = source.find(end, 1);
        source.remove_prefix(found == std::string_view::npos ? source.size() : found + past);
    };
    while (!source.empty()) {
        if (source.starts_with("//") || (source[0] == '#' && !source.starts_with("#define"))) {
            skipTo("\n", 0);
        } else if (source.starts_with("/*")) {
            skipTo("*/", 2);
        } else if (source[0] == '\\') {
            skipTo("\n", 1);
        } else if (std::isspace(static_cast<unsigned char>(source[0]))) {
            if (source[0] == '\n' && std::exchange(isInDefine, false)) tokens.emplace_back("\n");
            source.remove_prefix(1);
        } else {
            tokens.push_back(source.substr(0, tokenLength(source)));
            isInDefine |= tokens.back() == "#define";
            source.remove_prefix(tokens.back().size());
        }
    }
    return tokens;
}

Tokens upTo(Tokens tokens, std::initializer_list<std::string_view> ends) {
    int depth = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view token = tokens[i];
        depth += token == "(" || token == "[" || token == "{"   ? 1
                 : token == ")" || token == "]" || token == "}" ? -1
                                                                : 0;
        if (depth < 0 || (depth == 0 && std::ranges::count(ends, token) > 0)) return tokens.first(i);
    }
    return tokens;
}

Tokens insideBrackets(Tokens tokens) {
    if (tokens.size() < 2 || (tokens[0] != "(" && tokens[0] != "{")) return tokens.first(0);
    return upTo(tokens.subspan(1, tokens.size() - 2), {});
}

std::vector<Tokens> splitList(Tokens tokens) {
    std::vector<Tokens> parts;
    while (!tokens.empty()) {
        parts.push_back(upTo(tokens, {","}));
        tokens = tokens.subspan(std::min(parts.back().size() + 1, tokens.size()));
    }
    return parts;
}

std::optional<Expression> translate(Tokens tokens, const VariableLookup& lookUp) {
    if (tokens.size() > kMaxTokens) return std::nullopt;
    // `argc > 1 ? atoi(argv[1]) : 1024` has its default last.
    if (const std::size_t colon = upTo(tokens, {":"}).size(); colon < tokens.size())
        return translate(tokens.subspan(colon + 1), lookUp);
    return Translator(tokens, lookUp).whole();
}

} // namespace wd::host
