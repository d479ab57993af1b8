#include "ptx/grammar.h"

#include <bit>

namespace wd::ptx {
namespace {

constexpr std::uint64_t kMaxInitialiserBytes = std::uint64_t{1} << 30;
constexpr std::uint64_t kMaxAlignBytes = std::uint64_t{1} << 20;

std::uint32_t parseAlignment(Lexer& lexer) {
    const Token token = lexer.peek();
    const std::uint64_t alignBytes = parseCount(lexer, kMaxAlignBytes);
    if (!std::has_single_bit(alignBytes)) lexer.reject(token, "An alignment must be a power of two.");
    return static_cast<std::uint32_t>(alignBytes);
}

/// Parses everything before the variable's name.
Variable parseSpecifiers(Lexer& lexer) {
    if (!atStateSpace(lexer)) lexer.unexpected("a state space such as .param");
    Variable variable{.line = lexer.peek().line, .range = {lexer.peek().offset}};
    variable.space = spaceNamed(lexer.take().text.substr(1)).value_or(Space::Global);
    if (lexer.accept("[")) { // Until PTX 2.1, a .const named its bank here.
        parseCount(lexer);
        lexer.expect("]");
    }
    std::optional<Type> type;
    std::uint32_t alignBytes = 0;
    while (lexer.at(Token::Kind::Directive)) {
        const Token token = lexer.take();
        const std::string_view word = token.text.substr(1);
        if (typeNamed(word))
            type = typeNamed(word);
        else if (word == "v2" || word == "v4" || word == "v8")
            variable.vectorWidth = static_cast<std::uint32_t>(word[1] - '0');
        else if (word == "ptr")
            variable.isPointer = true;
        // After .ptr, a space and an alignment are those of the memory pointed to.
        else if (word == "align" && variable.isPointer)
            parseAlignment(lexer);
        else if (word == "align")
            alignBytes = parseAlignment(lexer);
        else if (word == "attribute")
            skipBracketed(lexer);
        else if (!variable.isPointer || !spaceNamed(word))
            lexer.reject(token, fmt::format("\"{:.40}\" is not a type or an attribute.", token.text));
    }
    if (!type) lexer.unexpected("a type such as .u32");
    variable.type = *type;
    variable.alignBytes = std::max(alignBytes, sizeOf(*type) * variable.vectorWidth);
    return variable;
}

Declaration parseDeclarator(Lexer& lexer, const Variable& specifiers) {
    Declaration declaration{specifiers};
    declaration.variable.name = lexer.expect(Token::Kind::Name, "a name").text;
    if (lexer.accept("<")) {
        declaration.count = static_cast<std::uint32_t>(parseCount(lexer));
        lexer.expect(">");
    }
    while (lexer.accept("[")) {
        declaration.variable.dimensions.push_back(lexer.at("]") ? 0 : parseConstant(lexer).bits);
        lexer.expect("]");
    }
    declaration.variable.range.end = lexer.takenEnd();
    return declaration;
}

/// See PTX ISA, "Initializers".
class InitialiserParser {
public:
    InitialiserParser(Lexer& lexer, Variable& variable)
        : m_lexer(lexer), m_variable(variable), m_extents(variable.dimensions), m_elementBytes(sizeOf(variable.type)) {
        if (variable.vectorWidth > 1) m_extents.push_back(variable.vectorWidth);
    }

    void parse() {
        const Token first = m_lexer.peek();
        parseLevel(0, 0);
        const std::uint64_t filledBytes = m_variable.initialBytes.size();
        if (m_variable.isArray() && m_variable.dimensions[0] == 0 && strideBytes(0) != 0)
            m_variable.dimensions[0] = ceilDivide(filledBytes, strideBytes(0));
        if (filledBytes > m_variable.sizeBytes())
            m_lexer.reject(first, fmt::format("{} has more initial values than elements.", m_variable.name));
    }

private:
    std::uint64_t strideBytes(std::size_t level) const {
        std::uint64_t stride = m_elementBytes;
        for (std::size_t inner = level + 1; inner < m_extents.size(); ++inner)
            stride = saturatingProduct(stride, m_extents[inner]);
        return std::min(stride, kMaxInitialiserBytes);
    }

    void parseLevel(std::size_t level, std::uint64_t position) {
        const Lexer::Nesting nesting(m_lexer);
        if (!m_lexer.accept("{")) {
            parseElement(position);
            return;
        }
        while (!m_lexer.at("}")) {
            const std::uint64_t advance = m_lexer.at("{") ? strideBytes(level) : m_elementBytes;
            parseLevel(level + 1, position);
            position += advance;
            if (!m_lexer.accept(",")) break;
        }
        m_lexer.expect("}");
    }

    void parseElement(std::uint64_t position) {
        if (position >= kMaxInitialiserBytes) m_lexer.reject(m_lexer.peek(), "This initialiser is larger than 1 GiB.");
        m_variable.initialBytes.resize(
            std::max<std::size_t>(m_variable.initialBytes.size(), position + m_elementBytes));
        std::uint64_t bits = 0;
        if (m_lexer.at(Token::Kind::Name)) {
            parseAddress(position, 0);
        } else if (const Operand constant = parseConstant(m_lexer); m_lexer.accept("(")) {
            const auto shiftBits = static_cast<std::uint32_t>(std::countr_zero(constant.bits) % 64);
            if (m_lexer.at(Token::Kind::Name))
                parseAddress(position, shiftBits);
            else
                bits = parseConstant(m_lexer).bits >> shiftBits;
            m_lexer.expect(")");
        } else {
            bits = constantBits(constant, m_variable.type);
        }
        storeBits(m_variable.initialBytes.data() + position, bits, std::min(m_elementBytes, 8U));
    }

    void parseAddress(std::uint64_t position, std::uint32_t shiftBits) {
        const bool generic = m_lexer.accept("generic");
        if (generic) m_lexer.expect("(");
        const std::string symbol(m_lexer.expect(Token::Kind::Name, "a name").text);
        if (generic) m_lexer.expect(")");
        const std::uint64_t addend = m_lexer.at("+") || m_lexer.at("-") ? parseConstant(m_lexer).bits : 0;
        m_variable.relocations.push_back(
            {position, std::min(m_elementBytes, 8U), symbol, static_cast<std::int64_t>(addend), generic, shiftBits});
    }

    Lexer& m_lexer;
    Variable& m_variable;
    std::vector<std::uint64_t> m_extents;
    std::uint32_t m_elementBytes;
};

} // namespace

bool atStateSpace(const Lexer& lexer) {
    return lexer.at(Token::Kind::Directive) && spaceNamed(lexer.peek().text.substr(1));
}

Variable parseParameter(Lexer& lexer) {
    return parseDeclarator(lexer, parseSpecifiers(lexer)).variable;
}

std::vector<Declaration> parseDeclarations(Lexer& lexer, Linkage linkage) {
    Variable specifiers = parseSpecifiers(lexer);
    specifiers.linkage = linkage;
    std::vector<Declaration> declarations;
    do {
        Variable& variable = declarations.emplace_back(parseDeclarator(lexer, specifiers)).variable;
        if (!lexer.accept("=")) continue;
        if (variable.type >= Type::Texref)
            skipBracketed(lexer);
        else
            InitialiserParser(lexer, variable).parse();
    } while (lexer.accept(","));
    lexer.expect(";");
    for (Declaration& declaration : declarations) declaration.variable.range.end = lexer.takenEnd();
    return declarations;
}

void skipBracketed(Lexer& lexer) {
    const bool braces = lexer.at("{");
    const std::string_view opener = braces ? "{" : "(";
    const std::string_view closer = braces ? "}" : ")";
    lexer.expect(opener);
    for (std::size_t depth = 1; depth > 0; lexer.take()) {
        if (lexer.at(Token::Kind::End)) lexer.expect(closer);
        if (lexer.at(opener)) ++depth;
        if (lexer.at(closer)) --depth;
    }
}

} // namespace wd::ptx
