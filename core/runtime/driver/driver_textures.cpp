#include "runtime/driver/driver_textures.h"

namespace wd::runtime {
namespace {

struct ArrayFormat {
    CUarray_format name;
    cudaChannelFormatKind kind;
    int bits;
};

constexpr std::array kArrayFormats{ArrayFormat{CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, 8},
                                   ArrayFormat{CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, 16},
                                   ArrayFormat{CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, 32},
                                   ArrayFormat{CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, 8},
                                   ArrayFormat{CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, 16},
                                   ArrayFormat{CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, 32},
                                   ArrayFormat{CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, 16},
                                   ArrayFormat{CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, 32}};

cudaChannelFormatDesc channelsOf(CUarray_format name, unsigned count) {
    const auto format = std::ranges::find(kArrayFormats, name, &ArrayFormat::name);
    if (format == kArrayFormats.end()) refuseUnsupported("this format of texels in the driver API");
    if (count == 0 || count == 3 || count > 4) refuseValue("a texel must have 1, 2 or 4 channels");
    const auto bitsOf = [&](unsigned channel) { return channel < count ? format->bits : 0; };
    return {bitsOf(0), bitsOf(1), bitsOf(2), bitsOf(3), format->kind};
}

CUDA_ARRAY3D_DESCRIPTOR descriptorOf(const Textures::Array& array) {
    const auto format = std::ranges::find_if(kArrayFormats, [&](const ArrayFormat& each) {
        return each.kind == array.format.f && each.bits == array.format.x;
    });
    if (format == kArrayFormats.end()) refuseUnsupported("this format of texels in the driver API");
    return {array.image.width, array.image.height,          array.image.depth,
            format->name,      array.image.format.channels, array.flags};
}

cudaResourceDesc resourceOf(const CUDA_RESOURCE_DESC& given) {
    cudaResourceDesc resource{};
    resource.resType = static_cast<cudaResourceType>(given.resType);
    if (const auto& linear = given.res.linear; given.resType == CU_RESOURCE_TYPE_LINEAR)
        resource.res.linear = {pointerTo(linear.devPtr), channelsOf(linear.format, linear.numChannels),
                               linear.sizeInBytes};
    else if (const auto& pitched = given.res.pitch2D; given.resType == CU_RESOURCE_TYPE_PITCH2D)
        resource.res.pitch2D = {pointerTo(pitched.devPtr), channelsOf(pitched.format, pitched.numChannels),
                                pitched.width, pitched.height, pitched.pitchInBytes};
    else
        resource.res.array.array = reinterpret_cast<cudaArray_t>(given.res.array.hArray);
    return resource;
}

cudaTextureDesc samplingOf(const CUDA_TEXTURE_DESC& given, int channelBits) {
    cudaTextureDesc sampling{};
    std::ranges::transform(given.addressMode, std::begin(sampling.addressMode),
                           [](CUaddress_mode mode) { return static_cast<cudaTextureAddressMode>(mode); });
    std::ranges::copy(given.borderColor, std::begin(sampling.borderColor));
    sampling.filterMode = static_cast<cudaTextureFilterMode>(given.filterMode);
    // The driver never turns integers of 32 bits into floats.
    sampling.readMode = given.flags & CU_TRSF_READ_AS_INTEGER || channelBits == 32 ? cudaReadModeElementType
                                                                                   : cudaReadModeNormalizedFloat;
    sampling.sRGB = (given.flags & CU_TRSF_SRGB) != 0;
    sampling.normalizedCoords = (given.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
    sampling.mipmapFilterMode = static_cast<cudaTextureFilterMode>(given.mipmapFilterMode);
    sampling.mipmapLevelBias = given.mipmapLevelBias;
    sampling.minMipmapLevelClamp = given.minMipmapLevelClamp;
    sampling.maxMipmapLevelClamp = given.maxMipmapLevelClamp;
    sampling.disableTrilinearOptimization = (given.flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION) != 0;
    sampling.seamlessCubemap = (given.flags & CU_TRSF_SEAMLESS_CUBEMAP) != 0;
    return sampling;
}

CUarray createArray(Runtime& runtime, const CUDA_ARRAY3D_DESCRIPTOR& given) {
    return reinterpret_cast<CUarray>(runtime.textures.allocateArray(
        channelsOf(given.Format, given.NumChannels), {given.Width, given.Height, given.Depth}, given.Flags));
}

} // namespace

TextureHandle createObject(Runtime& runtime, const CUDA_RESOURCE_DESC& descriptor,
                           const std::optional<CUDA_TEXTURE_DESC>& sampling) {
    const cudaResourceDesc resource = resourceOf(descriptor);
    if (!sampling) return runtime.textures.create({resource});
    return runtime.textures.create(
        {resource, samplingOf(*sampling, runtime.textures.imageOf(resource).format.channelBytes * 8)});
}

extern "C" {

CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* descriptor) {
    return driverCall(__func__, [&](Runtime& runtime) {
        const CUDA_ARRAY_DESCRIPTOR& given = required(descriptor);
        required(array) = createArray(runtime, {given.Width, given.Height, 0, given.Format, given.NumChannels, 0});
    });
}

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* descriptor) {
    return driverCall(__func__,
                      [&](Runtime& runtime) { required(array) = createArray(runtime, required(descriptor)); });
}

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR* descriptor, CUarray array) {
    return driverCall(__func__, [&](Runtime& runtime) {
        const CUDA_ARRAY3D_DESCRIPTOR known = descriptorOf(runtime.textures.array(array));
        required(descriptor) = {known.Width, known.Height, known.Format, known.NumChannels};
    });
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* descriptor, CUarray array) {
    return driverCall(__func__,
                      [&](Runtime& runtime) { required(descriptor) = descriptorOf(runtime.textures.array(array)); });
}

CUresult cuArrayDestroy(CUarray array) {
    return driverCall(__func__, [&](Runtime& runtime) { runtime.textures.freeArray(array); });
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray* mipmap, const CUDA_ARRAY3D_DESCRIPTOR* descriptor,
                                unsigned levelCount) {
    return driverCall(__func__, [&](Runtime& runtime) {
        const CUDA_ARRAY3D_DESCRIPTOR& given = required(descriptor);
        required(mipmap) = reinterpret_cast<CUmipmappedArray>(
            runtime.textures.allocateMipmap(channelsOf(given.Format, given.NumChannels),
                                            {given.Width, given.Height, given.Depth}, levelCount, given.Flags));
    });
}

CUresult cuMipmappedArrayGetLevel(CUarray* array, CUmipmappedArray mipmap, unsigned level) {
    return driverCall(__func__, [&](Runtime& runtime) {
        required(array) = reinterpret_cast<CUarray>(runtime.textures.levelOf(mipmap, level));
    });
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray mipmap) {
    return driverCall(__func__, [&](Runtime& runtime) { runtime.textures.freeArray(mipmap); });
}

CUresult cuMemcpyHtoA(CUarray to, std::size_t offsetBytes, const void* from, std::size_t sizeBytes) {
    return driverCall(__func__, [&](Runtime& runtime) {
        runtime.transfers.copy(runtime.textures.bytesIn(to, {offsetBytes, 0, 0}, sizeBytes),
                               {addressOf(from), sizeBytes}, cudaMemcpyHostToDevice);
    });
}

CUresult cuMemcpyAtoH(void* to, CUarray from, std::size_t offsetBytes, std::size_t sizeBytes) {
    return driverCall(__func__, [&](Runtime& runtime) {
        runtime.transfers.copy({addressOf(to), sizeBytes},
                               runtime.textures.bytesIn(from, {offsetBytes, 0, 0}, sizeBytes), cudaMemcpyDeviceToHost);
    });
}

CUresult cuMemcpyDtoA(CUarray to, std::size_t offsetBytes, CUdeviceptr from, std::size_t sizeBytes) {
    return driverCall(__func__, [&](Runtime& runtime) {
        runtime.transfers.copy(runtime.textures.bytesIn(to, {offsetBytes, 0, 0}, sizeBytes), {from, sizeBytes},
                               cudaMemcpyDeviceToDevice);
    });
}

CUresult cuMemcpyAtoD(CUdeviceptr to, CUarray from, std::size_t offsetBytes, std::size_t sizeBytes) {
    return driverCall(__func__, [&](Runtime& runtime) {
        runtime.transfers.copy({to, sizeBytes}, runtime.textures.bytesIn(from, {offsetBytes, 0, 0}, sizeBytes),
                               cudaMemcpyDeviceToDevice);
    });
}

CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* descriptor,
                           const CUDA_TEXTURE_DESC* sampling, const CUDA_RESOURCE_VIEW_DESC* view) {
    return driverCall(__func__, [&](Runtime& runtime) {
        if (view) refuseUnsupported("views of a texture's resource");
        required(texture) = createObject(runtime, required(descriptor), required(sampling));
    });
}

CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* descriptor) {
    return driverCall(__func__, [&](Runtime& runtime) {
        required(surface) = createObject(runtime, required(descriptor), std::nullopt);
    });
}

CUresult cuTexObjectDestroy(CUtexObject texture) {
    return driverCall(__func__, [&](Runtime& runtime) { runtime.textures.destroy(texture); });
}

CUresult cuSurfObjectDestroy(CUsurfObject surface) {
    return driverCall(__func__, [&](Runtime& runtime) { runtime.textures.destroy(surface); });
}

} // extern "C"

} // namespace wd::runtime
