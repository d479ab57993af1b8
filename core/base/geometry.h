#pragma once

#include "base/bytes.h"
#include "base/result.h"

#include <algorithm>
#include <cstdint>

namespace wd {

constexpr std::uint32_t kWarpSize = 32;

struct Dim3 {
    std::uint32_t x = 1;
    std::uint32_t y = 1;
    std::uint32_t z = 1;

    /// A size that does not fit is clamped, so it is still too large for any device.
    static constexpr Dim3 clamped(std::uint64_t x, std::uint64_t y, std::uint64_t z) {
        const auto fit = [](std::uint64_t size) {
            return static_cast<std::uint32_t>(std::min<std::uint64_t>(size, UINT32_MAX));
        };
        return {fit(x), fit(y), fit(z)};
    }

    constexpr std::uint32_t operator[](std::size_t axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr std::uint64_t volume() const { return saturatingProduct(std::uint64_t{x} * y, z); }
    /// The coordinates of the element at `index`, where x varies fastest.
    constexpr Dim3 coordinatesOf(std::uint64_t index) const {
        return {static_cast<std::uint32_t>(index % x), static_cast<std::uint32_t>(index / x % y),
                static_cast<std::uint32_t>(index / x / y)};
    }
    constexpr std::uint64_t indexOf(Dim3 at) const { return (std::uint64_t{at.z} * y + at.y) * x + at.x; }

    bool operator==(const Dim3&) const = default;
    void serialize(auto& archive) { archive(x, y, z); }
};

/// Returns text such as "(3,0,0)".
std::string toText(Dim3 size);

/// The defaults are those of compute capability 9.0.
struct DeviceLimits {
    std::uint32_t threadsPerBlock = 1024;
    Dim3 block{1024, 1024, 64};
    Dim3 grid{0x7fffffff, 65535, 65535};
    std::uint64_t sharedBytesPerBlock = 232448;
    std::uint64_t memoryBytes = 0;

    void serialize(auto& archive) { archive(threadsPerBlock, block, grid, sharedBytesPerBlock, memoryBytes); }
};

struct Geometry {
    Dim3 grid;
    Dim3 block;
    std::uint64_t sharedBytes = 0; ///< Dynamic shared memory.
    Dim3 cluster;                  ///< The cluster's size in blocks. If it is 1, the kernel's __cluster_dims__ apply.

    bool operator==(const Geometry&) const = default;
    void serialize(auto& archive) { archive(grid, block, sharedBytes, cluster); }
};

} // namespace wd
