// This file implements PTX ISA, "sin", "cos", "lg2", "ex2" and "tanh". Taylor series in double are far inside the
// errors that PTX allows. Unlike the C library's functions, they vectorise, and give the same bits on every host.

#include "sim/isa/family.h"

#include <cmath>
#include <numbers>

namespace wd::sim {
namespace {

/// Adding this constant rounds a smaller number to an integer, which is then in the sum's low bits.
constexpr double kRounder = 0x1.8p52;
constexpr int kFractionBits = 52;

float rounded(double value) {
    return std::isnan(value) ? fromBits<float>(0x7fffffff) : static_cast<float>(value);
}

constexpr double inverseFactorial(int n) {
    return n == 0 ? 1 : inverseFactorial(n - 1) / n;
}

/// Returns the sum of `Coefficient(i)·x^i` for i below `kTerms`.
template <auto Coefficient, int kTerms, int kFirst = 0> double series(double x) {
    constexpr double kCoefficient = Coefficient(kFirst);
    if constexpr (kFirst + 1 == kTerms)
        return kCoefficient;
    else
        return kCoefficient + x * series<Coefficient, kTerms, kFirst + 1>(x);
}

constexpr double ofSine(int i) {
    return (i % 2 ? -1 : 1) * inverseFactorial(2 * i + 1);
}
constexpr double ofInverseTanh(int i) {
    return 1.0 / (2 * i + 1);
}

double powerOfTwo(double exponent) {
    constexpr double kPastFloat = 200;
    exponent = std::abs(exponent) > kPastFloat ? std::copysign(kPastFloat, exponent) : exponent;
    const double whole = exponent + kRounder;
    return series<inverseFactorial, 10>((exponent - (whole - kRounder)) * std::numbers::ln2) *
           fromBits<double>((toBits(whole) << kFractionBits) + toBits(1.0));
}

double sineOfTurns(double turns) {
    const double part = turns - (std::abs(turns) < 0x1p51 ? turns + kRounder - kRounder : turns);
    const double angle = 2 * std::numbers::pi * (std::abs(part) > 0.25 ? std::copysign(0.5, part) - part : part);
    return angle * series<ofSine, 8>(angle * angle);
}

struct Sine {
    template <class T> static T lane(T a) { return rounded(sineOfTurns(a * (std::numbers::inv_pi / 2))); }
};

struct Cosine {
    template <class T> static T lane(T a) { return rounded(sineOfTurns(a * (std::numbers::inv_pi / 2) + 0.25)); }
};

struct Exponential {
    template <class T> static T lane(T a) { return rounded(powerOfTwo(a)); }
};

struct Logarithm {
    template <class T> static T lane(T a) {
        // This splits a into 2^exponent · m, with m between sqrt(1/2) and sqrt(2).
        const std::uint64_t bits = toBits(double{a});
        const std::uint64_t biased = (bits + (toBits(1.0) - toBits(std::numbers::sqrt2 / 2))) >> kFractionBits;
        const double exponent = fromBits<double>(toBits(kRounder) + biased) - (kRounder + 1023);
        const auto m = fromBits<double>(bits - (biased << kFractionBits) + toBits(1.0));
        const double s = (m - 1) / (m + 1);
        const auto ordinary = static_cast<T>(exponent + 2 * std::numbers::log2e * s * series<ofInverseTanh, 7>(s * s));
        const T special = a == 0 ? -HUGE_VALF : a > 0 ? a : rounded(NAN);
        return a > 0 && a < HUGE_VALF ? ordinary : special;
    }
};

struct HyperbolicTangent {
    template <class T> static T lane(T a) {
        const double power = powerOfTwo(2 * std::numbers::log2e * a);
        const T ordinary = rounded((power - 1) / (power + 1));
        return std::abs(a) < 0x1p-13F ? a : ordinary;
    }
};

} // namespace

void addApproximateInstructions(InstructionTable& table) {
    using enum ptx::Type;
    family<Sine, F32>(table, "sin.approx[.ftz]");
    family<Cosine, F32>(table, "cos.approx[.ftz]");
    family<Logarithm, F32>(table, "lg2.approx[.ftz]");
    family<Exponential, F32>(table, "ex2.approx[.ftz]");
    family<HyperbolicTangent, F32>(table, "tanh.approx");
}

} // namespace wd::sim
