#pragma once

// The operators and functions of expressions.

#include "expression/number.h"

namespace wd {

enum class Dialect : std::uint8_t {
    Project, ///< Division is exact, and ^ is a power.
    C,       ///< Division of integers drops the remainder, and ^ is an exclusive or.
};

/// An operation with one operand ignores `b`.
using NumberOperation = Number (*)(const Number& a, const Number& b);

struct Operator {
    std::string_view spelling;
    int precedence = 0;              ///< A higher one binds more tightly.
    NumberOperation apply = nullptr; ///< This is null for && and ||, which may skip their right side.
};

/// Only the power binds more tightly than an operator before a value, so -2 ^ 2 is -4.
constexpr int kPrefixPrecedence = 11;

struct MathFunction {
    static constexpr int kAnyCount = 0;

    std::string_view name;
    int argumentCount = 1; ///< With kAnyCount, `apply` takes in the arguments one after another.
    NumberOperation apply = nullptr;
    NumberOperation applyToQuotient = nullptr; ///< For a rounding function f, this computes f(a / b) exactly.
};

// These return null where there is none. An operator is looked for at the start of `text`.
const Operator* findInfixOperator(std::string_view text, Dialect dialect);
const Operator* findPrefixOperator(std::string_view text);
const MathFunction* findFunction(std::string_view name);

} // namespace wd
