// Older PTX names its textures and surfaces by references. When a module is loaded, each becomes a variable (see
// ptx/texture_references.h). Before a launch, that variable gets the handle of an object with the reference's settings.

#include "runtime/driver/driver_textures.h"

namespace wd::runtime {
namespace {

struct Reference {
    const Module* module = nullptr;
    Address variable = 0;
    std::optional<CUDA_TEXTURE_DESC> sampling; ///< A surface has none.
    std::optional<CUDA_RESOURCE_DESC> resource;
    /// Linear memory gets this format, which the program may set before or after it.
    CUarray_format format = CU_AD_FORMAT_FLOAT;
    unsigned channelCount = 1;
    bool hasChanged = false;
    TextureHandle object = 0; ///< It has the settings of the last launch.
    bool isObjectInGraph = false;
};

Handles<Reference>& references() {
    static auto* const kReferences = new Handles<Reference>("texture or surface reference");
    return *kReferences;
}

template <class Handle>
Handle findReference(Runtime& runtime, CUmodule handle, const char* name, std::optional<CUDA_TEXTURE_DESC> sampling) {
    Module& module = runtime.modules.module(handle);
    const std::optional<MemoryRange> variable = runtime.modules.variable(module, &required(name));
    if (!variable || variable->sizeBytes != sizeof(TextureHandle))
        refuseValue(fmt::format("the module has no reference named {}", name), CUDA_ERROR_NOT_FOUND);
    Handle known = nullptr;
    references().forEach([&](Reference& reference) {
        if (reference.module == &module && reference.variable == variable->start)
            known = reinterpret_cast<Handle>(&reference);
    });
    return known ? known : references().add<Handle>({&module, variable->start, sampling});
}

CUresult changeReference(const char* call, const void* handle, auto change) {
    return driverCall(call, [&](Runtime& runtime) {
        Reference& reference = references()[handle];
        change(runtime, reference);
        reference.hasChanged = true;
    });
}

CUresult changeSampling(const char* call, CUtexref handle, auto change) {
    return changeReference(call, handle, [&](Runtime&, Reference& reference) {
        if (!reference.sampling) refuseValue("its reference is that of a surface");
        change(*reference.sampling);
    });
}

CUresult setArray(const char* call, const void* handle, CUresourcetype kind, void* array) {
    return changeReference(call, handle, [&](Runtime& runtime, Reference& reference) {
        runtime.textures.array(array);
        // An array of either kind has its handle at the same place.
        reference.resource = {.resType = kind, .res = {.array = {static_cast<CUarray>(array)}}};
    });
}

/// The settings may contradict each other until a launch needs them.
void renewObject(Runtime& runtime, Reference& reference) {
    std::optional<CUDA_RESOURCE_DESC>& resource = reference.resource;
    if (resource && resource->resType == CU_RESOURCE_TYPE_LINEAR) {
        resource->res.linear.format = reference.format;
        resource->res.linear.numChannels = reference.channelCount;
    }
    const TextureHandle old =
        std::exchange(reference.object, resource ? createObject(runtime, *resource, reference.sampling) : 0);
    if (!std::exchange(reference.isObjectInGraph, false)) runtime.textures.destroy(old);
    reference.hasChanged = false;
}

} // namespace

void bindReferences(Runtime& runtime, const Module& module, CUstream stream, Work& launch) {
    references().forEach([&](Reference& reference) {
        if (reference.module != &module) return;
        if (reference.hasChanged) renewObject(runtime, reference);
        reference.isObjectInGraph |= runtime.streams.isRecording(stream);
        Write write{{reference.variable, sizeof(TextureHandle)}, Bytes(sizeof(TextureHandle))};
        storeAs(write.bytes.data(), reference.object);
        launch.run = [&runtime, write, rest = std::move(launch.run)](const Ticket& ticket) {
            runtime.link.tell(program::Enqueue{write, ticket.origin});
            rest(ticket);
        };
    });
}

extern "C" {

CUresult cuModuleGetTexRef(CUtexref* reference, CUmodule module, const char* name) {
    return driverCall(__func__, [&](Runtime& runtime) {
        constexpr CUaddress_mode kClamp = CU_TR_ADDRESS_MODE_CLAMP;
        required(reference) =
            findReference<CUtexref>(runtime, module, name, CUDA_TEXTURE_DESC{.addressMode = {kClamp, kClamp, kClamp}});
    });
}

CUresult cuModuleGetSurfRef(CUsurfref* reference, CUmodule module, const char* name) {
    return driverCall(__func__, [&](Runtime& runtime) {
        required(reference) = findReference<CUsurfref>(runtime, module, name, std::nullopt);
    });
}

CUresult cuSurfRefSetArray(CUsurfref handle, CUarray array, unsigned) {
    return setArray(__func__, handle, CU_RESOURCE_TYPE_ARRAY, array);
}

CUresult cuTexRefSetArray(CUtexref handle, CUarray array, unsigned) {
    return setArray(__func__, handle, CU_RESOURCE_TYPE_ARRAY, array);
}

CUresult cuTexRefSetMipmappedArray(CUtexref handle, CUmipmappedArray mipmap, unsigned) {
    return setArray(__func__, handle, CU_RESOURCE_TYPE_MIPMAPPED_ARRAY, mipmap);
}

CUresult cuTexRefSetAddress(std::size_t* offsetBytes, CUtexref handle, CUdeviceptr start, std::size_t sizeBytes) {
    return changeReference(__func__, handle, [&](Runtime& runtime, Reference& reference) {
        // The texture starts at the last aligned address, and the kernel must add the rest to its index.
        const Allocation* allocation = runtime.allocations.findLive(start);
        const std::size_t skippedBytes = allocation ? (start - allocation->range.start) % kTextureAlignBytes : 0;
        if (offsetBytes) *offsetBytes = skippedBytes;
        reference.resource = {
            .resType = CU_RESOURCE_TYPE_LINEAR,
            .res = {.linear = {.devPtr = start - skippedBytes, .sizeInBytes = sizeBytes + skippedBytes}}};
        if (start == 0) reference.resource.reset();
    });
}

CUresult cuTexRefSetAddress2D(CUtexref handle, const CUDA_ARRAY_DESCRIPTOR* descriptor, CUdeviceptr start,
                              std::size_t pitchBytes) {
    return changeReference(__func__, handle, [&](Runtime&, Reference& reference) {
        const CUDA_ARRAY_DESCRIPTOR& given = required(descriptor);
        reference.resource = {
            .resType = CU_RESOURCE_TYPE_PITCH2D,
            .res = {.pitch2D = {start, given.Format, given.NumChannels, given.Width, given.Height, pitchBytes}}};
    });
}

CUresult cuTexRefSetFormat(CUtexref handle, CUarray_format format, int channelCount) {
    return changeReference(__func__, handle, [&](Runtime&, Reference& reference) {
        reference.format = format;
        reference.channelCount = static_cast<unsigned>(channelCount);
    });
}

CUresult cuTexRefSetAddressMode(CUtexref handle, int axis, CUaddress_mode mode) {
    return changeSampling(__func__, handle, [&](CUDA_TEXTURE_DESC& sampling) {
        if (axis < 0 || axis >= std::ssize(sampling.addressMode)) refuseValue("its dimension is not 0, 1 or 2");
        sampling.addressMode[axis] = mode;
    });
}

CUresult cuTexRefSetFilterMode(CUtexref handle, CUfilter_mode mode) {
    return changeSampling(__func__, handle, [&](CUDA_TEXTURE_DESC& sampling) { sampling.filterMode = mode; });
}

CUresult cuTexRefSetFlags(CUtexref handle, unsigned flags) {
    return changeSampling(__func__, handle, [&](CUDA_TEXTURE_DESC& sampling) { sampling.flags = flags; });
}

// NOLINTNEXTLINE(readability-non-const-parameter): cuda.h declares it so.
CUresult cuTexRefSetBorderColor(CUtexref handle, float* colour) {
    return changeSampling(__func__, handle, [&](CUDA_TEXTURE_DESC& sampling) {
        std::copy_n(&required(colour), std::size(sampling.borderColor), std::begin(sampling.borderColor));
    });
}

CUresult cuTexRefSetMaxAnisotropy(CUtexref handle, unsigned most) {
    return changeSampling(__func__, handle, [&](CUDA_TEXTURE_DESC& sampling) { sampling.maxAnisotropy = most; });
}

CUresult cuTexRefSetMipmapFilterMode(CUtexref handle, CUfilter_mode mode) {
    return changeSampling(__func__, handle, [&](CUDA_TEXTURE_DESC& sampling) { sampling.mipmapFilterMode = mode; });
}

CUresult cuTexRefSetMipmapLevelBias(CUtexref handle, float bias) {
    return changeSampling(__func__, handle, [&](CUDA_TEXTURE_DESC& sampling) { sampling.mipmapLevelBias = bias; });
}

CUresult cuTexRefSetMipmapLevelClamp(CUtexref handle, float lowest, float highest) {
    return changeSampling(__func__, handle, [&](CUDA_TEXTURE_DESC& sampling) {
        sampling.minMipmapLevelClamp = lowest;
        sampling.maxMipmapLevelClamp = highest;
    });
}

} // extern "C"

} // namespace wd::runtime
