#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace wd {

static_assert(std::endian::native == std::endian::little, "Device memory is little-endian, and is used in place.");

using Bytes = std::vector<std::byte>;

template <class T> T loadAs(const std::byte* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <class T> void storeAs(std::byte* to, T value) {
    std::memcpy(to, &value, sizeof value);
}

/// Reads up to eight bytes as one number.
inline std::uint64_t loadBits(const std::byte* from, std::size_t sizeBytes) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, from, sizeBytes);
    return bits;
}

inline void storeBits(std::byte* to, std::uint64_t bits, std::size_t sizeBytes) {
    std::memcpy(to, &bits, sizeBytes);
}

constexpr std::uint64_t ceilDivide(std::uint64_t value, std::uint64_t divisor) {
    return value / divisor + (value % divisor != 0);
}

constexpr std::uint64_t alignUp(std::uint64_t value, std::uint64_t alignment) {
    return ceilDivide(value, alignment) * alignment;
}

/// Returns the product, or the largest number where that would overflow, so that a limit still refuses it.
constexpr std::uint64_t saturatingProduct(std::uint64_t a, std::uint64_t b) {
    return a != 0 && b > UINT64_MAX / a ? UINT64_MAX : a * b;
}

} // namespace wd
