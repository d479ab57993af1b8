#pragma once

// These functions convert between float and the bits of f16 or bf16, in ways that vectorise.

#include "sim/exec/lane_kernel.h"
#include "sim/isa/native_types.h"

#include <cmath>

namespace wd::sim {

constexpr std::uint32_t kFloatInfinity = 0x7f800000;

inline float toFloat(Half value) {
    const std::uint32_t fields = (toBits(value) & 0x7fff) << 13;
    const std::uint32_t scaled = toBits(fromBits<float>(fields) * 0x1p112F);
    return fromBits<float>((toBits(value) & 0x8000) << 16 |
                           (fields >= 0x7c00 << 13 ? fields | kFloatInfinity : scaled));
}

inline float toFloat(Bfloat16 value) {
    return fromBits<float>(toBits(value) << 16);
}

/// Rounds to the nearest Half or Bfloat16.
template <class To> To narrowed(float value) {
    const auto withoutLow = [](std::uint32_t bits, int count) {
        return (bits + (1U << (count - 1)) - 1 + (bits >> count & 1)) >> count;
    };
    const float size = std::abs(value);
    // One ULP of the float 0.5 equals the smallest subnormal half.
    const std::uint32_t subnormal = toBits(size + 0.5F) - toBits(0.5F);
    const std::uint32_t normal = std::min(withoutLow(toBits(size) - (112U << 23), 13), 0x7c00U);
    const std::uint32_t bits = std::same_as<To, Bfloat16> ? withoutLow(toBits(size), 16)
                               : size < 0x1p-14F          ? subnormal
                                                          : normal;
    return static_cast<To>(toBits(size) > kFloatInfinity ? 0x7fff : bits | (toBits(value) >> 16 & 0x8000));
}

} // namespace wd::sim
