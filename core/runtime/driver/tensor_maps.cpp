#include "device/tensor_map.h"
#include "runtime/driver/api.h"

namespace wd::runtime {
namespace {

/// Returns the value, or one that is as wrong if it does not fit.
template <class Field> Field clampedTo(std::int64_t value) {
    return static_cast<Field>(
        std::clamp<std::int64_t>(value, std::numeric_limits<Field>::min(), std::numeric_limits<Field>::max()));
}

/// These are the arguments that every kind of map takes.
struct TensorSpec {
    CUtensorMapDataType element;
    cuuint32_t rank;
    const cuuint64_t* sizes;
    const cuuint64_t* strideBytes;
    const cuuint32_t* steps;
    CUtensorMapInterleave interleave;
    CUtensorMapSwizzle swizzle;
    CUtensorMapL2promotion promotion;
    CUtensorMapFloatOOBfill fill;
};

TensorMap mapOf(const TensorSpec& spec) {
    if (spec.rank == 0 || spec.rank > TensorMap::kMostAxes) refuseValue("the tensor's rank is not from 1 to 5");
    TensorMap map{.axisCount = static_cast<std::uint8_t>(spec.rank),
                  .element = static_cast<TensorMap::Element>(clampedTo<std::uint8_t>(spec.element)),
                  .interleave = clampedTo<std::uint8_t>(spec.interleave),
                  .swizzle = clampedTo<std::uint8_t>(spec.swizzle),
                  .l2Promotion = clampedTo<std::uint8_t>(spec.promotion),
                  .fillsWithNan = clampedTo<std::uint8_t>(spec.fill)};
    for (std::uint32_t axis = 0; axis < spec.rank; ++axis) {
        const std::uint64_t size = (&required(spec.sizes))[axis];
        if (size - 1 > UINT32_MAX) refuseValue(fmt::format("the tensor's size {} is not from 1 to 2^32", size));
        map.lastIndex[axis] = static_cast<std::uint32_t>(size - 1);
        map.step[axis] = clampedTo<std::uint8_t>((&required(spec.steps))[axis]);
        if (axis > 0) map.strideBytes[axis - 1] = (&required(spec.strideBytes))[axis - 1];
    }
    return map;
}

/// NVIDIA's docs ask for a map that is aligned to 64 bytes, but its driver takes any. Programs rely on that, because
/// GCC does not align a map that a function returns.
void encode(std::byte* to, TensorMap map, const void* tensor) {
    map.address = addressOf(tensor);
    if (const std::optional<std::string> reason = whyRefused(map))
        refuse(CUDA_ERROR_INVALID_VALUE, Code::BadCall, "{call} fails. " + *reason,
               "The innermost axis comes first. Strides count bytes, and the innermost axis has none.");
    storeAs(&required(to), map);
}

} // namespace

extern "C" {

CUresult cuTensorMapEncodeTiled(CUtensorMap* to, CUtensorMapDataType element, cuuint32_t rank, void* tensor,
                                const cuuint64_t* sizes, const cuuint64_t* strideBytes, const cuuint32_t* box,
                                const cuuint32_t* steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
    return driverCall(__func__, [&](Runtime&) {
        TensorMap map = mapOf({element, rank, sizes, strideBytes, steps, interleave, swizzle, promotion, fill});
        std::transform(box, &required(box) + rank, map.box.begin(), clampedTo<std::uint16_t>);
        encode(reinterpret_cast<std::byte*>(to), map, tensor);
    });
}

CUresult cuTensorMapEncodeIm2col(CUtensorMap* to, CUtensorMapDataType element, cuuint32_t rank, void* tensor,
                                 const cuuint64_t* sizes, const cuuint64_t* strideBytes, const int* lowerCorner,
                                 const int* upperCorner, cuuint32_t channels, cuuint32_t pixels,
                                 const cuuint32_t* steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                 CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
    return driverCall(__func__, [&](Runtime&) {
        TensorMap map = mapOf({element, rank, sizes, strideBytes, steps, interleave, swizzle, promotion, fill});
        map.isIm2col = 1;
        map.box = {clampedTo<std::uint16_t>(channels), clampedTo<std::uint16_t>(pixels)};
        // The channels and the batch have no corners.
        for (std::uint32_t axis = 0; axis + 2 < rank; ++axis) {
            map.lowerCorner[axis] = clampedTo<std::int16_t>((&required(lowerCorner))[axis]);
            map.upperCorner[axis] = clampedTo<std::int16_t>((&required(upperCorner))[axis]);
        }
        encode(reinterpret_cast<std::byte*>(to), map, tensor);
    });
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* encoded, void* tensor) {
    return driverCall(__func__, [&](Runtime&) {
        auto* const bytes = reinterpret_cast<std::byte*>(encoded);
        const auto map = loadAs<TensorMap>(&required(bytes));
        if (map.mark != TensorMap::kMark) refuseValue("its map has not been encoded");
        encode(bytes, map, tensor);
    });
}

} // extern "C"

} // namespace wd::runtime
