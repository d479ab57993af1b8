#include "device/tensor_map.h"

namespace wd {

std::uint32_t TensorMap::elementBytes() const {
    switch (element) {
    case Element::U8: return 1;
    case Element::U16:
    case Element::F16:
    case Element::BF16: return 2;
    case Element::U64:
    case Element::S64:
    case Element::F64: return 8;
    default: return 4;
    }
}

std::optional<std::string> whyRefused(const TensorMap& map) {
    constexpr std::uint64_t kLongestStrideBytes = std::uint64_t{1} << 40;
    if (map.element > TensorMap::Element::TF32Ftz || map.interleave > 2 || map.swizzle > 3 || map.l2Promotion > 3 ||
        map.fillsWithNan > 1)
        return "The type, interleave, swizzle, promotion or fill is not one that compute capability 9.0 has.";
    if (const int fewest = map.interleave || map.isIm2col ? 3 : 1;
        map.axisCount < fewest || map.axisCount > TensorMap::kMostAxes)
        return fmt::format("The rank is {}, and must be from {} to {}.", map.axisCount, fewest, TensorMap::kMostAxes);
    const std::uint64_t alignBytes = map.interleave == 2 ? 32 : 16;
    if (map.address % alignBytes != 0) return fmt::format("The tensor's address is not a multiple of {}.", alignBytes);
    for (std::uint32_t axis = 0; axis < map.axisCount; ++axis) {
        const std::uint64_t strideBytes = axis == 0 ? 0 : map.strideBytes[axis - 1];
        if (strideBytes % alignBytes != 0 || strideBytes >= kLongestStrideBytes)
            return fmt::format("The stride of {} bytes is not a multiple of {} below 2^40.", strideBytes, alignBytes);
        const int longest = map.isIm2col && axis == 1 ? 1024 : 256;
        if ((!map.isIm2col || axis < 2) && (map.box[axis] == 0 || map.box[axis] > longest))
            return fmt::format("The box's size {} is not from 1 to {}.", map.box[axis], longest);
        if (map.step[axis] == 0 || map.step[axis] > 8) return "An element stride is not from 1 to 8.";
    }
    const std::uint32_t rowBytes = map.box[0] * map.elementBytes();
    if (rowBytes % 16 != 0)
        return fmt::format("A row of the box has {} bytes, which is not a multiple of 16.", rowBytes);
    if (map.interleave == 0 && map.swizzle != 0 && rowBytes > 16U << map.swizzle)
        return fmt::format("A row of the box has {} bytes, and the swizzle spans only {}.", rowBytes,
                           16 << map.swizzle);
    if (map.fillsWithNan && !map.holdsFloats()) return "Only a tensor of floats can be filled with NaN.";
    return std::nullopt;
}

} // namespace wd
