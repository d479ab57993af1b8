#pragma once

#include "runtime/allocations.h"
#include "runtime/handles.h"

#include <texture_types.h>

namespace wd::runtime {

class Runtime;

constexpr std::uint64_t kTextureAlignBytes = 512;

/// Textures holds a program's CUDA arrays, and its texture and surface objects. It takes the structs of the runtime
/// API, whose handles are those of the driver API too.
class Textures {
public:
    /// An Array is a CUDA array, a mipmapped array, or one level of a mipmapped array.
    struct Array {
        TextureImage image;
        cudaChannelFormatDesc format{};
        unsigned flags = 0;
        bool isLevel = false;
        std::vector<cudaArray_t> levels; ///< Only a mipmapped array has any.

        cudaExtent extent() const { return {image.width, image.height, image.depth}; }
    };

    struct Object {
        cudaResourceDesc resource{};
        std::optional<cudaTextureDesc> sampling; ///< A surface has none.
    };

    explicit Textures(Runtime& runtime) : m_runtime(runtime) {}

    cudaArray_t allocateArray(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags);
    cudaMipmappedArray_t allocateMipmap(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned levelCount,
                                        unsigned flags);
    /// Frees an array of either kind.
    void freeArray(const void* handle);
    const Array& array(const void* handle) const { return m_arrays[handle]; }
    cudaArray_t levelOf(const void* mipmap, unsigned level) const;
    /// Returns a rectangle in one slice of an array. The corner's x counts bytes.
    Rows rowsIn(const void* handle, cudaPos corner, std::size_t widthBytes, std::size_t height) const;
    /// Returns bytes of an array, which may run on from one row into the next.
    Rows bytesIn(const void* handle, cudaPos corner, std::size_t sizeBytes) const;

    TextureImage imageOf(const cudaResourceDesc& resource) const;
    TextureHandle create(const Object& object);
    const Object& object(TextureHandle handle) const;
    void destroy(TextureHandle handle);
    /// Destroys every object, and forgets the arrays. It leaves their memory to the caller.
    void reset();

private:
    Array allocate(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned levelCount, unsigned flags);

    Runtime& m_runtime;
    Handles<Array> m_arrays{"array"};
    std::map<TextureHandle, Object> m_objects;
    TextureHandle m_nextHandle = kFirstTextureHandle;
};

} // namespace wd::runtime
