// This file implements PTX ISA, "Alternate Floating-Point Data Formats".

#include "sim/isa/narrow_floats.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace wd::sim {
namespace {

using ptx::Type;

constexpr FloatFormat kTf32{8, 10};
constexpr int kTf32Padding = 13;
constexpr FloatFormat kE5m2{5, 2};

// e4m3 uses its top exponent for numbers, so it is the lower half of a format with one more bit of exponent.
constexpr FloatFormat kE5m3{5, 3};
constexpr double kE4m3Scale = 256;
constexpr double kLargestE4m3 = 448;
constexpr std::uint32_t kE4m3Nan = 0x7f;
constexpr std::uint32_t kE4m3Sign = 0x80;

FloatFormat formatOf(Type type) {
    return type == Type::F16 ? kHalf : type == Type::BF16 ? kBfloat16 : type == Type::TF32 ? kTf32 : kE5m2;
}

} // namespace

Type elementOf(Type type) {
    switch (type) {
    case Type::F16x2: return Type::F16;
    case Type::BF16x2: return Type::BF16;
    case Type::E4M3x2: return Type::E4M3;
    case Type::E5M2x2: return Type::E5M2;
    default: return type;
    }
}

double decodeAs(Type type, std::uint64_t bits) {
    const auto word = static_cast<std::uint32_t>(bits);
    switch (type) {
    case Type::F64: return std::bit_cast<double>(bits);
    case Type::F32: return std::bit_cast<float>(word);
    case Type::TF32: return std::bit_cast<float>(word >> kTf32Padding << kTf32Padding);
    case Type::E4M3:
        if ((word & kE4m3Nan) == kE4m3Nan) return NAN;
        return decodeFloat(word & kE4m3Nan, kE5m3) * (word & kE4m3Sign ? -kE4m3Scale : kE4m3Scale);
    default: return decodeFloat(word, formatOf(type));
    }
}

std::uint64_t encodeAs(Type type, double value, Rounding rounding, bool staysFinite) {
    if (type == Type::F64) return std::bit_cast<std::uint64_t>(value);
    if (type == Type::F32 && rounding == Rounding::NearestEven && !std::isnan(value))
        return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    if (type == Type::F32) return encodeFloat(value, kSingle, rounding);
    if (type == Type::E4M3) {
        if (std::isnan(value)) return kE4m3Nan;
        return encodeFloat(std::min(std::abs(value), kLargestE4m3) / kE4m3Scale, kE5m3) |
               (std::signbit(value) ? kE4m3Sign : 0);
    }
    std::uint32_t bits = encodeFloat(value, formatOf(type), rounding);
    if (staysFinite && std::isinf(decodeFloat(bits, formatOf(type)))) --bits;
    return type == Type::TF32 ? bits << kTf32Padding : bits;
}

} // namespace wd::sim
