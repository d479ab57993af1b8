#include "runtime/textures.h"

#include "runtime/runtime.h"

namespace wd::runtime {
namespace {

/// Tells whether the format itself says that its integers are read as floats.
bool isNormalizedKind(const cudaChannelFormatDesc& format) {
    return format.f >= cudaChannelFormatKindUnsignedNormalized8X1 &&
           format.f <= cudaChannelFormatKindSignedNormalized16X4;
}

TexelFormat texelFormatOf(const cudaChannelFormatDesc& format) {
    using enum TexelFormat::Kind;
    if (format.f > cudaChannelFormatKindNone && !isNormalizedKind(format))
        refuseUnsupported("compressed, packed and planar formats of textures");
    const bool isSigned =
        format.f == cudaChannelFormatKindSigned || format.f >= cudaChannelFormatKindSignedNormalized8X1;
    const std::array bits{format.x, format.y, format.z, format.w};
    const auto unused = std::ranges::find_if(bits, [&](int each) { return each != format.x; });
    const TexelFormat texels{format.f == cudaChannelFormatKindFloat ? Float
                             : isSigned                             ? Signed
                                                                    : Unsigned,
                             static_cast<std::uint8_t>(format.x / 8), static_cast<std::uint8_t>(unused - bits.begin())};
    if (format.f == cudaChannelFormatKindNone || !texels.isValid() || texels.channelBytes * 8 != format.x ||
        std::any_of(unused, bits.end(), std::identity()))
        refuseValue("a texel must have 1, 2 or 4 equal channels of 8, 16 or 32 bits",
                    cudaErrorInvalidChannelDescriptor);
    return texels;
}

/// A size that does not fit stays too large.
std::uint32_t narrowed(std::size_t size) {
    return static_cast<std::uint32_t>(std::min<std::size_t>(size, UINT32_MAX));
}

Sampler samplerOf(const cudaTextureDesc& given) {
    Sampler sampler{.interpolates = given.filterMode == cudaFilterModeLinear,
                    .hasNormalizedCoordinates = given.normalizedCoords != 0,
                    .readsNormalized = given.readMode == cudaReadModeNormalizedFloat,
                    .isSrgb = given.sRGB != 0,
                    .borderColour = std::to_array(given.borderColor),
                    .interpolatesLevels = given.mipmapFilterMode == cudaFilterModeLinear,
                    .levelBias = given.mipmapLevelBias,
                    .lowestLevel = given.minMipmapLevelClamp,
                    .highestLevel = given.maxMipmapLevelClamp,
                    .isSeamless = given.seamlessCubemap != 0};
    std::ranges::transform(given.addressMode, sampler.addressModes.begin(), [](cudaTextureAddressMode mode) {
        if (static_cast<unsigned>(mode) > cudaAddressModeBorder)
            refuseValue("one of its address modes is not valid. Fill a cudaTextureDesc with zeros first");
        return static_cast<AddressMode>(mode);
    });
    return sampler;
}

void refuseFor(const std::optional<std::string>& reason, int code = cudaErrorInvalidValue) {
    if (reason) refuse(code, Code::BadCall, "{call} fails. " + *reason, "Correct the call, and check what it returns.");
}

[[noreturn]] void refuseOutside(const TextureImage& image) {
    const TextureImage::Level level = image.level(0);
    refuse(cudaErrorInvalidValue, Code::OutOfBounds,
           fmt::format("{{call}} reaches outside {{memory}}, an array of {} texels with {} bytes in a row, so it does "
                       "nothing.",
                       toText(level.size), level.pitchBytes),
           "A copy in two dimensions counts its width in bytes, and cudaMemcpy3D counts it in texels.", image.start);
}

} // namespace

Textures::Array Textures::allocate(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned levelCount,
                                   unsigned flags) {
    if (flags & (cudaArraySparse | cudaArrayDeferredMapping)) refuseUnsupported("sparse arrays and deferred mapping");
    TextureImage image{.format = texelFormatOf(format),
                       .width = narrowed(extent.width),
                       .height = narrowed(extent.height),
                       .depth = narrowed(extent.depth),
                       .isLayered = (flags & cudaArrayLayered) != 0,
                       .isCubemap = (flags & cudaArrayCubemap) != 0};
    image.levelCount = std::max(std::min(levelCount, image.mostLevels()), 1U);
    refuseFor(whyRefused(image));
    image.start = m_runtime.memory.allocate(image.sizeBytes(), MemoryKind::Device);
    return {image, format, flags};
}

cudaArray_t Textures::allocateArray(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags) {
    return m_arrays.add<cudaArray_t>(allocate(format, extent, 1, flags));
}

cudaMipmappedArray_t Textures::allocateMipmap(const cudaChannelFormatDesc& format, cudaExtent extent,
                                              unsigned levelCount, unsigned flags) {
    Array mipmap = allocate(format, extent, levelCount, flags);
    for (std::uint32_t level = 0; level < mipmap.image.levelCount; ++level)
        mipmap.levels.push_back(m_arrays.add<cudaArray_t>({mipmap.image.imageOfLevel(level), format, flags, true}));
    return m_arrays.add<cudaMipmappedArray_t>(std::move(mipmap));
}

void Textures::freeArray(const void* handle) {
    // A level goes only with its mipmapped array.
    if (!handle || array(handle).isLevel) return;
    m_runtime.memory.free(array(handle).image.start, false);
    for (const cudaArray* level : array(handle).levels) m_arrays.destroy(level);
    m_arrays.destroy(handle);
}

cudaArray_t Textures::levelOf(const void* mipmap, unsigned level) const {
    const std::vector<cudaArray_t>& levels = array(mipmap).levels;
    if (level >= levels.size()) refuseValue(fmt::format("its array has no level {}", level));
    return levels[level];
}

Rows Textures::rowsIn(const void* handle, cudaPos corner, std::size_t widthBytes, std::size_t height) const {
    const TextureImage& image = array(handle).image;
    const TextureImage::Level level = image.level(0);
    if (!MemoryRange{0, level.pitchBytes}.holds(corner.x, widthBytes) ||
        !MemoryRange{0, level.size.y}.holds(corner.y, height) || corner.z >= level.size.z)
        refuseOutside(image);
    return {level.rowAt(corner.y, corner.z) + corner.x, widthBytes, height, level.pitchBytes};
}

Rows Textures::bytesIn(const void* handle, cudaPos corner, std::size_t sizeBytes) const {
    const TextureImage& image = array(handle).image;
    const Address start = rowsIn(handle, corner, 0, 0).start;
    if (!MemoryRange{image.start, image.level(0).sizeBytes()}.holds(start, sizeBytes)) refuseOutside(image);
    return {start, sizeBytes};
}

TextureImage Textures::imageOf(const cudaResourceDesc& resource) const {
    if (resource.resType == cudaResourceTypeArray) return array(resource.res.array.array).image;
    if (resource.resType == cudaResourceTypeMipmappedArray) return array(resource.res.mipmap.mipmap).image;
    TextureImage image;
    if (resource.resType == cudaResourceTypeLinear) {
        const auto& linear = resource.res.linear;
        image = {TextureImage::Kind::Linear, addressOf(linear.devPtr), texelFormatOf(linear.desc)};
        image.width = narrowed(linear.sizeInBytes / image.format.sizeBytes());
    } else if (resource.resType == cudaResourceTypePitch2D) {
        const auto& pitched = resource.res.pitch2D;
        image = {TextureImage::Kind::Pitched, addressOf(pitched.devPtr), texelFormatOf(pitched.desc),
                 narrowed(pitched.width), narrowed(pitched.height)};
        image.pitchBytes = pitched.pitchInBytes;
    } else {
        refuseValue("its resType is no cudaResourceType");
    }
    // A texture may be larger than its memory, as long as no kernel reads the rest.
    m_runtime.transfers.checkRows({image.start, 1}, true, "texture");
    const Allocation& allocation = *m_runtime.allocations.findLive(image.start);
    if ((image.start - allocation.range.start) % kTextureAlignBytes != 0)
        refuseValue(fmt::format("the texture does not start at a multiple of {} bytes", kTextureAlignBytes));
    m_runtime.mirrors.exposeAddress(image.start);
    image.start += allocation.deviceStart - allocation.range.start;
    return image;
}

TextureHandle Textures::create(const Object& object) {
    const cudaResourceDesc& resource = object.resource;
    Texture texture{imageOf(resource)};
    refuseFor(whyRefused(texture.image));
    // An array of either kind has its handle at the same place.
    const Array* source = texture.image.kind == TextureImage::Kind::Array ? &array(resource.res.array.array) : nullptr;
    if (object.sampling) {
        Sampler& sampler = texture.sampler.emplace(samplerOf(*object.sampling));
        sampler.readsNormalized |= source && isNormalizedKind(source->format);
        refuseFor(whyRefused(texture),
                  sampler.readsNormalized ? cudaErrorInvalidNormSetting : cudaErrorInvalidFilterSetting);
    }
    refuseFor(whyRefused(texture));
    const TextureHandle handle = m_nextHandle++;
    m_runtime.link.tell(program::Enqueue{DefineTexture{handle, texture}, {0, m_runtime.site()}});
    m_objects.emplace(handle, object);
    return handle;
}

const Textures::Object& Textures::object(TextureHandle handle) const {
    const auto found = m_objects.find(handle);
    if (found == m_objects.end()) refuseValue("its object was never created, or has been destroyed");
    return found->second;
}

void Textures::destroy(TextureHandle handle) {
    m_runtime.queue.awaitBacklog();
    // CUDA accepts any handle here.
    if (m_objects.erase(handle) == 0) return;
    m_runtime.link.tell(program::Enqueue{DestroyTexture{handle}, {0, m_runtime.site()}});
}

void Textures::reset() {
    while (!m_objects.empty()) destroy(m_objects.begin()->first);
    m_arrays = Handles<Array>("array");
}

} // namespace wd::runtime
