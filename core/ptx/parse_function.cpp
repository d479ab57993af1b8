#include "ptx/grammar.h"

namespace wd::ptx {
namespace {

constexpr std::size_t kMaxInlineDepth = 64;

class FunctionParser {
public:
    FunctionParser(Lexer& lexer, Module& module) : m_lexer(lexer), m_module(module) { m_scopes.all.emplace_back(); }

    Function parse() {
        m_function.line = m_lexer.peek().line;
        m_function.isEntry = m_lexer.take().text == ".entry";
        if (m_lexer.accept(".attribute")) skipBracketed(m_lexer);
        m_function.resultCount = parseParameters();
        m_function.name = m_lexer.expect(Token::Kind::Name, "the function's name").text;
        m_function.paramCount = parseParameters();
        while (m_lexer.at(Token::Kind::Directive)) parseTuningDirective();
        if (!m_lexer.accept(";")) {
            m_function.hasBody = true;
            parseBlock();
            bindNames(m_function, m_scopes);
        }
        return std::move(m_function);
    }

private:
    Scope& scope() { return m_scopes.all[m_scope]; }

    void declare(Declaration declaration) {
        Variable& variable = declaration.variable;
        if (variable.space == Space::Reg) {
            scope().registers[variable.name] = {variable.type, variable.vectorWidth, declaration.count};
        } else {
            scope().variables[variable.name] = static_cast<std::uint32_t>(m_function.variables.size());
            m_function.variables.push_back(std::move(variable));
        }
    }

    std::size_t parseParameters() {
        if (!m_lexer.accept("(") || m_lexer.accept(")")) return 0;
        std::size_t count = 0;
        do {
            Variable parameter = parseParameter(m_lexer);
            // A .reg parameter is a register to the body, and a parameter to callers.
            if (parameter.space == Space::Reg) m_function.variables.push_back(parameter);
            declare({std::move(parameter)});
            ++count;
        } while (m_lexer.accept(","));
        m_lexer.expect(")");
        return count;
    }

    void parseTuningDirective() {
        if (m_lexer.at(".pragma")) {
            skipStatement();
            return;
        }
        std::vector<std::uint32_t>& values = m_function.directives[std::string(m_lexer.take().text.substr(1))];
        if (!m_lexer.at(Token::Kind::Number)) return;
        do values.push_back(static_cast<std::uint32_t>(parseCount(m_lexer)));
        while (m_lexer.accept(","));
    }

    void skipStatement() {
        while (!m_lexer.at(";") && !m_lexer.at(Token::Kind::End)) m_lexer.take();
        m_lexer.expect(";");
    }

    void parseBlock() {
        const Lexer::Nesting nesting(m_lexer);
        m_lexer.expect("{");
        const std::size_t outer = m_scope;
        m_scope = m_scopes.all.size();
        m_scopes.all.push_back({.parent = outer});
        while (!m_lexer.accept("}")) parseStatement();
        m_scope = outer;
    }

    void parseStatement() {
        if (m_lexer.at("{")) {
            parseBlock();
        } else if (m_lexer.accept(".loc")) {
            parseLoc();
        } else if (m_lexer.at(".file")) {
            parseFileDirective(m_lexer, m_module);
        } else if (m_lexer.at(".pragma") || m_lexer.at(";")) {
            skipStatement();
        } else if (m_lexer.at(".extern") || atStateSpace(m_lexer)) {
            const Linkage linkage = m_lexer.accept(".extern") ? Linkage::Extern : Linkage::Private;
            for (Declaration& declaration : parseDeclarations(m_lexer, linkage)) declare(std::move(declaration));
        } else {
            std::optional<Operand> guard;
            if (m_lexer.accept("@")) guard = parseOperand(m_lexer);
            const Token word = m_lexer.expect(Token::Kind::Name, "an instruction or \"}\"");
            if (!guard && m_lexer.accept(":"))
                parseLabel(word);
            else
                parseInstruction(word, std::move(guard));
        }
    }

    void parseLabel(const Token& word) {
        Label label{std::string(word.text), m_function.instructions.size()};
        if (m_lexer.accept(".branchtargets") || m_lexer.accept(".calltargets"))
            label.targets = parseOperands(parseOperand);
        else if (m_lexer.at(".callprototype"))
            skipStatement();
        if (!scope().labels.emplace(label.name, m_function.labels.size()).second)
            m_lexer.reject(word, fmt::format("The label {} is defined twice.", label.name));
        m_function.labels.push_back(std::move(label));
        m_scopes.ofLabel.push_back(m_scope);
    }

    std::vector<Operand> parseOperands(Operand (*parseOne)(Lexer&)) {
        std::vector<Operand> operands;
        if (m_lexer.accept(";")) return operands;
        do operands.push_back(parseOne(m_lexer));
        while (m_lexer.accept(","));
        m_lexer.expect(";");
        return operands;
    }

    void parseInstruction(const Token& word, std::optional<Operand> guard) {
        Instruction instruction{
            .opcode = std::string(word.text), .guard = std::move(guard), .line = word.line, .inlineChain = m_chain};
        while (m_lexer.at(Token::Kind::Directive) && m_lexer.onSameLine()) instruction.opcode += m_lexer.take().text;
        instruction.operands = parseOperands(instruction.name() == "call" ? parseCallOperand : parseOperand);
        m_function.instructions.push_back(std::move(instruction));
        m_scopes.ofInstruction.push_back(m_scope);
    }

    SourcePosition parsePosition() {
        const auto number = [this] { return static_cast<int>(parseCount(m_lexer)); };
        return {number(), number(), number()};
    }

    /// Parses ".loc 2 40 3, function_name f, inlined_at 1 7 5". The call site had a .loc of its own earlier.
    void parseLoc() {
        std::vector chain{parsePosition()};
        while (m_lexer.accept(",")) {
            if (m_lexer.accept("function_name")) {
                if (m_lexer.at(Token::Kind::Directive)) m_lexer.take();
                parseOperand(m_lexer);
                continue;
            }
            m_lexer.expect("inlined_at");
            const SourcePosition caller = parsePosition();
            const auto known = m_chainAt.find(caller);
            const std::vector outer =
                known == m_chainAt.end() ? std::vector{caller} : m_function.inlineChains[known->second];
            chain.insert(chain.end(),
                         outer.end() - static_cast<std::ptrdiff_t>(std::min(outer.size(), kMaxInlineDepth)),
                         outer.end());
        }
        // Line 0 marks code that the compiler moved. Such code keeps the previous line.
        if (chain.front().line == 0 && chain.size() == 1) return;
        m_chain = static_cast<std::uint32_t>(m_function.inlineChains.size());
        m_chainAt[chain.front()] = m_chain;
        m_function.inlineChains.push_back(std::move(chain));
    }

    Lexer& m_lexer;
    Module& m_module;
    Function m_function;
    Scopes m_scopes;
    std::size_t m_scope = 0;
    std::uint32_t m_chain = 0;
    std::map<SourcePosition, std::uint32_t> m_chainAt;
};

} // namespace

Function parseFunction(Lexer& lexer, Module& module) {
    return FunctionParser(lexer, module).parse();
}

void parseFileDirective(Lexer& lexer, Module& module) {
    lexer.expect(".file");
    std::string& path = module.files[static_cast<int>(parseCount(lexer))];
    path.clear();
    do { // clang writes the folder and the name as two strings.
        const std::string_view quoted = lexer.expect(Token::Kind::String, "a file's name").text;
        if (!path.empty()) path += '/';
        path += quoted.substr(1, quoted.size() - 2);
    } while (lexer.at(Token::Kind::String));
    while (lexer.accept(",")) parseCount(lexer, UINT64_MAX);
}

} // namespace wd::ptx
