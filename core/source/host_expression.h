#pragma once

// This file reads just enough C++ to copy the sizes of a launch into a project. The host code need not compile.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wd::host {

using Tokens = std::span<const std::string_view>;

/// Drops comments, and all preprocessor lines but "#define", which gets a "\n" after its last token.
std::vector<std::string_view> tokenize(std::string_view source);

/// Returns the tokens before the first of `ends` outside brackets, or before an unmatched closing bracket.
Tokens upTo(Tokens tokens, std::initializer_list<std::string_view> ends);
/// Returns the tokens inside the bracket that `tokens` start with, or none if they do not start with one.
Tokens insideBrackets(Tokens tokens);
std::vector<Tokens> splitList(Tokens tokens);

/// An Expression is written in the syntax of project files.
struct Expression {
    std::string text;
    bool isInteger = true;
    int precedence = 100; ///< This is the precedence of the outermost operator.
};

using VariableLookup = std::function<std::optional<Expression>(const std::string& name)>;

/// Returns nothing if the syntax of project files cannot express the tokens.
std::optional<Expression> translate(Tokens tokens, const VariableLookup& lookUp);

} // namespace wd::host
