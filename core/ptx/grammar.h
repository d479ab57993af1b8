#pragma once

// These productions are private to the parser. Each throws a Failure at the first token that does not fit.

#include "ptx/lexer.h"
#include "ptx/module.h"

namespace wd::ptx {

/// Every name is returned as a symbol, until bindNames() resolves it.
Operand parseOperand(Lexer& lexer);
/// In a call, brackets hold a list and not a constant.
Operand parseCallOperand(Lexer& lexer);
/// Parses a number or a constant expression.
Operand parseConstant(Lexer& lexer);
/// Parses a plain number that is at most `limit`.
std::uint64_t parseCount(Lexer& lexer, std::uint64_t limit = INT32_MAX);

/// A Declaration is a variable, or `.reg .b32 %r<count>`, which declares `count` registers.
struct Declaration {
    Variable variable;
    std::uint32_t count = 0;
};

bool atStateSpace(const Lexer& lexer);
Variable parseParameter(Lexer& lexer);
/// Parses from the state space to the semicolon.
std::vector<Declaration> parseDeclarations(Lexer& lexer, Linkage linkage);
/// Skips `(...)` or `{...}`.
void skipBracketed(Lexer& lexer);

/// Starts at .entry or .func. Any .file directives in the body are added to `module`.
Function parseFunction(Lexer& lexer, Module& module);
void parseFileDirective(Lexer& lexer, Module& module);

/// A Scope holds the names that one pair of braces declares.
struct Scope {
    struct Registers {
        Type type;
        std::uint32_t vectorWidth;
        std::uint32_t count;
    };

    std::optional<std::size_t> parent;
    std::map<std::string, Registers, std::less<>> registers;
    std::map<std::string, std::uint32_t, std::less<>> variables; ///< The values index Function::variables.
    std::map<std::string, std::uint32_t, std::less<>> labels;    ///< The values index Function::labels.
};

struct Scopes {
    std::vector<Scope> all;
    std::vector<std::size_t> ofInstruction;
    std::vector<std::size_t> ofLabel;
};

/// Turns the symbols that a function declares into registers, variables and labels.
void bindNames(Function& function, const Scopes& scopes);

} // namespace wd::ptx
