#include "expression/number.h"

#include <bit>

namespace wd {
namespace {

using Kind = Number::Kind;
using Wide = Number::Wide;

/// Integers stay below this size, so that negating one or converting it from a double cannot overflow.
constexpr double kIntegerLimit = 0x1p127;

bool areIntegers(const Number& a, const Number& b) {
    return a.isInteger() && b.isInteger();
}

bool fitsInDouble(const Number& a) {
    return a.isSmall() || !a.isInteger() || static_cast<Wide>(a.real()) == a.integer();
}

/// `real` must be small. Adding zero turns -0.0 into 0.0, because an integer zero has no sign.
Number integerOrFraction(double real) {
    return {real + 0.0, real == static_cast<double>(static_cast<std::int64_t>(real)) ? Kind::Integer : Kind::Fraction};
}

[[noreturn]] void rejectRounded(const Number& a) {
    raise(Code::ArgRange, fmt::format("A result of about {} has too many digits to be an exact integer.", a.real()),
          "Divide large integers as floor(a / b), and keep products below 2 ^ 127.");
}

/// This is kept out of line, so that the usual cases in combine() need no stack frame.
[[gnu::noinline]] Number combineLarge(double real, const Number& a, const Number& b, auto overflows) {
    Wide result = 0;
    if (areIntegers(a, b) && !overflows(a.integer(), b.integer(), &result)) return Number::exactly(result);
    return resultOf(real, a, b);
}

/// `real` is the result in doubles. `overflows` computes it from two integers, and is needed only for large ones.
Number combine(double real, const Number& a, const Number& b, auto overflows) {
    const Kind kind = std::max(a.kind(), b.kind());
    if (kind == Kind::Float) return real;
    if (kind == Kind::Rounded || !a.isSmall() || !b.isSmall() || std::abs(real) >= 0x1p53)
        return combineLarge(real, a, b, overflows);
    return kind == Kind::Integer ? Number(real + 0.0, kind) : integerOrFraction(real);
}

} // namespace

Number Number::exactly(Wide value) {
    Number number(static_cast<double>(value), Kind::Integer);
    number.m_large = value;
    if (std::abs(number.m_real) >= kIntegerLimit) number.m_kind = Kind::Rounded;
    return number;
}

Number Number::fromBits(ScalarType type, std::uint64_t bits) {
    const double real = toDouble(type, bits);
    if (isFloat(type) || sizeOf(type) < sizeof bits) return {real, isFloat(type) ? Kind::Float : Kind::Integer};
    return isSignedInteger(type) ? Number(static_cast<std::int64_t>(bits)) : Number(bits);
}

std::uint64_t Number::toBits(ScalarType type) const {
    if (isFloat(type)) return fromDouble(type, m_real);
    if (type == ScalarType::Bool) return m_real != 0;
    if ((type == ScalarType::I32 || type == ScalarType::U32) && m_kind != Kind::Rounded && m_real >= 0 &&
        m_real <= INT32_MAX)
        return static_cast<std::uint32_t>(m_real);
    const Number whole = rounded(*this, RoundTo::Zero);
    const Wide range = Wide{1} << (8 * sizeOf(type) - (isSignedInteger(type) ? 1 : 0));
    if (!whole.isInteger() || whole.integer() >= range || whole.integer() < (isSignedInteger(type) ? -range : 0))
        raise(Code::ArgRange, fmt::format("{} does not fit in {}.", text(), cNameOf(type)),
              "Keep the value in range, with %, min or max.");
    return fromCount(type, static_cast<std::uint64_t>(whole.integer()));
}

std::string Number::text() const {
    if (isInteger()) return fmt::format("{}", integer());
    const std::string digits = fmt::format("{}", m_real);
    return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

bool Number::operator==(const Number& other) const {
    return m_kind == other.m_kind &&
           (isInteger() ? integer() == other.integer()
                        : std::bit_cast<std::uint64_t>(m_real) == std::bit_cast<std::uint64_t>(other.m_real));
}

Number resultOf(double real, const Number& a, const Number& b) {
    const Kind kind = std::max(a.kind(), b.kind());
    if (kind == Kind::Float || !std::isfinite(real)) return real;
    if (kind == Kind::Rounded || std::abs(real) >= 0x1p53 || !fitsInDouble(a) || !fitsInDouble(b))
        return {real, Kind::Rounded};
    return integerOrFraction(real);
}

Number add(const Number& a, const Number& b) {
    return combine(a.real() + b.real(), a, b,
                   [](Wide x, Wide y, Wide* to) { return __builtin_add_overflow(x, y, to); });
}

Number subtract(const Number& a, const Number& b) {
    return combine(a.real() - b.real(), a, b,
                   [](Wide x, Wide y, Wide* to) { return __builtin_sub_overflow(x, y, to); });
}

Number multiply(const Number& a, const Number& b) {
    return combine(a.real() * b.real(), a, b,
                   [](Wide x, Wide y, Wide* to) { return __builtin_mul_overflow(x, y, to); });
}

Number divide(const Number& a, const Number& b) {
    if ((a.isSmall() && b.isSmall()) || !areIntegers(a, b) || b.real() == 0) return resultOf(a.real() / b.real(), a, b);
    const Number whole = Number::exactly(a.integer() / b.integer());
    const Wide rest = a.integer() % b.integer();
    if (rest == 0) return whole;
    const double real = whole.real() + static_cast<double>(rest) / b.real();
    return {real, real == std::trunc(real) ? Kind::Rounded : Kind::Fraction};
}

Number remainderOf(const Number& a, const Number& b) {
    if (a.kind() == Kind::Rounded && !a.isSmall()) rejectRounded(a);
    if (!areIntegers(a, b) || b.real() == 0) return resultOf(std::fmod(a.real(), b.real()), a, b);
    if (a.isSmall() && b.isSmall()) return static_cast<std::int64_t>(a.real()) % static_cast<std::int64_t>(b.real());
    return Number::exactly(a.integer() % b.integer());
}

Number power(const Number& base, const Number& exponent) {
    if (exponent.real() == 2 && exponent.isInteger()) return multiply(base, base);
    const double real = std::pow(base.real(), exponent.real());
    if (!areIntegers(base, exponent) || exponent.real() < 0 || !(std::abs(real) < kIntegerLimit))
        return resultOf(real, base, exponent);
    Number result = 1;
    Number factor = base;
    for (Wide bits = exponent.integer(); bits > 0; bits /= 2, factor = multiply(factor, factor))
        if (bits % 2 != 0) result = multiply(result, factor);
    return result;
}

Number negate(const Number& a) {
    return a.isInteger() ? subtract(0, a) : Number(-a.real(), a.kind());
}

std::partial_ordering compare(const Number& a, const Number& b) {
    if (a.isSmall() || !areIntegers(a, b)) return a.real() <=> b.real();
    return a.integer() <=> b.integer();
}

Number rounded(const Number& a, RoundTo rounding) {
    if (a.isInteger() || !(std::abs(a.real()) < kIntegerLimit)) return a;
    const double whole = rounding == RoundTo::Floor     ? std::floor(a.real())
                         : rounding == RoundTo::Ceiling ? std::ceil(a.real())
                         : rounding == RoundTo::Zero    ? std::trunc(a.real())
                                                        : std::round(a.real());
    if (a.kind() == Kind::Rounded && whole == a.real()) rejectRounded(a);
    return a.isSmall() ? Number(whole + 0.0, Kind::Integer) : Number::exactly(static_cast<Wide>(whole));
}

Number divideRounded(const Number& a, const Number& b, RoundTo rounding) {
    if ((a.isSmall() && b.isSmall()) || !areIntegers(a, b) || b.real() == 0) return rounded(divide(a, b), rounding);
    const Wide rest = a.integer() % b.integer();
    const auto magnitude = [](Wide value) { return value < 0 ? -value : value; };
    const bool isNegative = (a.real() < 0) != (b.real() < 0);
    const bool movesAwayFromZero = rounding == RoundTo::Nearest
                                       ? magnitude(rest) >= magnitude(b.integer()) - magnitude(rest)
                                       : rest != 0 && rounding == (isNegative ? RoundTo::Floor : RoundTo::Ceiling);
    return Number::exactly(a.integer() / b.integer() + (!movesAwayFromZero ? 0 : isNegative ? -1 : 1));
}

} // namespace wd
