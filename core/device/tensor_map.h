#pragma once

#include "base/geometry.h"

#include <array>

namespace wd {

/// A TensorMap is what Warpdesk keeps in the 128 opaque bytes of a CUtensorMap. The CPU device reads it as it is. A
/// GPU's context finds it by its mark, and has the driver encode it in the GPU's own way.
struct TensorMap {
    static constexpr std::uint64_t kMark = 0x7ff5'7e45'02a1'9c3d;
    static constexpr std::uint32_t kMostAxes = 5;
    static constexpr std::uint64_t kAlignBytes = 64;

    /// The values are those of CUtensorMapDataType.
    enum class Element : std::uint8_t { U8, U16, U32, S32, U64, S64, F16, F32, F64, BF16, F32Ftz, TF32, TF32Ftz };

    std::uint64_t mark = kMark;
    std::uint64_t address = 0;
    std::array<std::uint64_t, kMostAxes - 1> strideBytes{}; ///< The innermost axis comes first, and has no stride.
    std::array<std::uint32_t, kMostAxes> lastIndex{};       ///< Each is the tensor's size along an axis, less 1.
    std::array<std::uint16_t, kMostAxes> box{};             ///< For im2col, these are the channels and the pixels.
    std::array<std::int16_t, 3> lowerCorner{};              ///< Only im2col has the two corners.
    std::array<std::int16_t, 3> upperCorner{};
    std::array<std::uint8_t, kMostAxes> step{};
    std::uint8_t axisCount = 0;
    Element element = Element::U8;
    std::uint8_t interleave = 0; ///< The value is a CUtensorMapInterleave.
    std::uint8_t swizzle = 0;    ///< The swizzle spans 16 << `swizzle` bytes.
    std::uint8_t l2Promotion = 0;
    std::uint8_t fillsWithNan = 0;
    std::uint8_t isIm2col = 0;
    std::array<std::uint8_t, 26> unused{};

    std::uint32_t elementBytes() const;
    /// An interleaved tensor keeps its channels in groups of this size.
    std::uint32_t groupBytes() const { return 8U << interleave; }
    /// The axes of a plain tensor are C, W, H, D and N. Those of an interleaved one are W, H, D, the groups of C, and
    /// N.
    std::uint32_t channelAxis() const { return interleave == 0 ? 0 : axisCount - 2U; }
    bool holdsFloats() const { return element >= Element::F16; }
};

static_assert(sizeof(TensorMap) == 128);

/// Returns the reason why the driver would refuse to encode the map, as a sentence, or else nothing.
std::optional<std::string> whyRefused(const TensorMap& map);

} // namespace wd
