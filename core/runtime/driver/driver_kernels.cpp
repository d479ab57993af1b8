#include "runtime/device_properties.h"
#include "runtime/driver/driver_textures.h"
#include "runtime/launches.h"

namespace wd::runtime {
namespace {

void launch(Runtime& runtime, const LaunchSpec& spec, CUstream stream) {
    Work work = planLaunch(runtime, spec);
    bindReferences(runtime, *runtime.modules.prepare(spec.function).module, stream, work);
    runtime.submit(stream, std::move(work));
}

} // namespace

extern "C" {

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                        unsigned blockY, unsigned blockZ, unsigned sharedBytes, CUstream stream, void** arguments,
                        void** extra) {
    return driverCall(__func__, [&](Runtime& runtime) {
        const Geometry geometry{{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes};
        launch(runtime, {function, geometry, arguments, extra}, stream);
    });
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                                   unsigned blockY, unsigned blockZ, unsigned sharedBytes, CUstream stream,
                                   void** arguments) {
    return driverCall(__func__, [&](Runtime& runtime) {
        const Geometry geometry{{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes};
        launch(runtime, {function, geometry, arguments, nullptr, true}, stream);
    });
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** arguments, void** extra) {
    return driverCall(__func__, [&](Runtime& runtime) {
        const CUlaunchConfig& given = required(config);
        const Geometry geometry{{given.gridDimX, given.gridDimY, given.gridDimZ},
                                {given.blockDimX, given.blockDimY, given.blockDimZ},
                                given.sharedMemBytes};
        LaunchSpec spec{function, geometry, arguments, extra};
        applyAttributes(spec, given.attrs, given.numAttrs);
        launch(runtime, spec, given.hStream);
    });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
    return driverCall(__func__, [&](Runtime& runtime) {
        const cudaFuncAttributes known = attributesOf(runtime, runtime.modules.prepare(function));
        // These are in the order of CUfunction_attribute.
        const std::array values{known.maxThreadsPerBlock,
                                static_cast<int>(known.sharedSizeBytes),
                                static_cast<int>(known.constSizeBytes),
                                static_cast<int>(known.localSizeBytes),
                                known.numRegs,
                                known.ptxVersion,
                                known.binaryVersion,
                                known.cacheModeCA,
                                known.maxDynamicSharedSizeBytes,
                                known.preferredShmemCarveout};
        if (attribute >= values.size())
            refuseUnsupported(fmt::format("attribute {} of a kernel", static_cast<int>(attribute)));
        required(value) = values.at(attribute);
    });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    return driverCall(__func__, [&](Runtime& runtime) {
        setAttribute(runtime, runtime.modules.prepare(function), attribute, value);
    });
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache) {
    return driverCall(__func__, [&](Runtime& runtime) { runtime.modules.prepare(function); });
}

CUresult cuFuncGetParamInfo(CUfunction function, std::size_t index, std::size_t* offsetBytes, std::size_t* sizeBytes) {
    return driverCall(__func__, [&](Runtime& runtime) {
        const std::vector<MemoryRange>& params = runtime.modules.prepare(function).attributes->params;
        // This is how a program learns the number of parameters.
        if (index >= params.size()) throw ApiError{CUDA_ERROR_INVALID_VALUE};
        required(offsetBytes) = params[index].start;
        if (sizeBytes) *sizeBytes = params[index].sizeBytes;
    });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int threads,
                                                     std::size_t sharedBytes) {
    return driverCall(__func__, [&](Runtime& runtime) {
        required(blocks) = blocksPerMultiprocessor(runtime, runtime.modules.prepare(function), threads, sharedBytes);
    });
}

CUresult cuOccupancyMaxPotentialBlockSize(int* gridBlocks, int* blockThreads, CUfunction function,
                                          CUoccupancyB2DSize sharedBytesFor, std::size_t sharedBytes, int mostThreads) {
    return driverCall(__func__, [&](Runtime& runtime) {
        const Kernel& kernel = runtime.modules.prepare(function);
        const std::uint32_t limit = std::min(kernel.attributes->mostThreads,
                                             mostThreads > 0 ? static_cast<std::uint32_t>(mostThreads) : UINT32_MAX);
        required(gridBlocks) = required(blockThreads) = 0;
        for (std::uint32_t threads = limit; threads > 0; threads = (threads - 1) / kWarpSize * kWarpSize) {
            const auto count = static_cast<int>(threads);
            const auto blocks = static_cast<int>(residentBlocks(
                runtime, kernel,
                {.block = {threads}, .sharedBytes = sharedBytesFor ? sharedBytesFor(count) : sharedBytes}));
            if (blocks * count > *gridBlocks * *blockThreads)
                std::tie(*gridBlocks, *blockThreads) = std::tie(blocks, count);
        }
    });
}

} // extern "C"

} // namespace wd::runtime
