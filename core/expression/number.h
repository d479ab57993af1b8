#pragma once

#include "base/scalar_type.h"

#include <algorithm>
#include <cmath>
#include <concepts>

namespace wd {

/// The value of an expression. An integer is exact, and a result is a float only where a float went into it.
/// The functions below throw a Failure where they would have to make up the low digits of an integer.
class Number {
public:
    __extension__ using Wide = __int128;

    /// A result has the later of its operands' kinds, except that a whole Fraction is an Integer again.
    enum class Kind : std::uint8_t {
        Integer,
        Fraction, ///< It comes from integers alone, as 1 / 3 does.
        Rounded,  ///< It comes from integers alone, and a double could not hold all of its digits.
        Float,
    };

    Number() = default;
    template <std::integral T> Number(T value) : m_real(static_cast<double>(value)), m_large(value) {}
    Number(double real, Kind kind = Kind::Float) : m_real(real), m_kind(kind) {}
    static Number exactly(Wide value);
    static Number fromBits(ScalarType type, std::uint64_t bits);

    Kind kind() const { return m_kind; }
    bool isInteger() const { return m_kind == Kind::Integer; }
    /// Whether a double holds every integer up to its size. Arithmetic on such integers is done in doubles.
    bool isSmall() const { return std::abs(m_real) < 0x1p53; }
    /// Returns the nearest double.
    double real() const { return m_real; }
    /// The number must be an Integer.
    Wide integer() const { return isSmall() ? static_cast<std::int64_t>(m_real) : m_large; }

    /// Returns the bits of an element. An integer type takes the whole part, and refuses one that it cannot hold.
    std::uint64_t toBits(ScalarType type) const;
    /// Returns "4" for an integer and "4.0" for a float, so that a compiler reads each as what it is.
    std::string text() const;

    bool operator==(const Number& other) const;

private:
    double m_real = 0;
    Kind m_kind = Kind::Integer;
    Wide m_large = 0; ///< The exact value of an Integer that is not small.
};

Number add(const Number& a, const Number& b);
Number subtract(const Number& a, const Number& b);
Number multiply(const Number& a, const Number& b);
/// 7 / 2 is 3.5.
Number divide(const Number& a, const Number& b);
/// The result has the sign of `a`, as in C.
Number remainderOf(const Number& a, const Number& b);
Number power(const Number& base, const Number& exponent);
Number negate(const Number& a);
std::partial_ordering compare(const Number& a, const Number& b);
/// Gives `real`, which was computed from `a` and `b` in doubles, the kind that follows from theirs.
Number resultOf(double real, const Number& a, const Number& b);

enum class RoundTo : std::uint8_t { Floor, Ceiling, Zero, Nearest };

/// Returns an integer, unless the number is infinite, NaN or beyond 128 bits.
Number rounded(const Number& a, RoundTo rounding);
/// Unlike rounding a quotient, this is exact for integers of any size.
Number divideRounded(const Number& a, const Number& b, RoundTo rounding);

} // namespace wd
