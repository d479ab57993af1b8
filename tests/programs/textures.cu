// Uses arrays, textures, surfaces and a tensor map through both APIs, rightly and wrongly, and prints what comes back.
// textures.txt is what it prints with NVIDIA's runtime 13.0 on an H100.
#include <cuda.h>
#include <cudaTypedefs.h>

#include <cstdio>
#include <cstring>
#include <numeric>
#include <vector>

#define SHOW(call) printf("%s: %d\n", #call, static_cast<int>(call)), cudaGetLastError()

enum Shape { Fetch, Plane, Volume, Layers, Level };

__global__ void sample(cudaTextureObject_t texture, Shape shape, float x, float y, float z) {
    const float value = shape == Fetch    ? tex1Dfetch<float>(texture, x)
                        : shape == Plane  ? tex2D<float>(texture, x, y)
                        : shape == Volume ? tex3D<float>(texture, x, y, z)
                        : shape == Layers ? tex2DLayered<float>(texture, x, y, z)
                                          : tex2DLod<float>(texture, x, y, z);
    printf("shape %d at %g, %g, %g: %.9g\n", shape, x, y, z, value);
}

__global__ void paint(cudaSurfaceObject_t surface, float value) {
    surf2Dwrite(value + threadIdx.x, surface, 4 * threadIdx.x, threadIdx.y, cudaBoundaryModeZero);
}

__global__ void storeTile(const __grid_constant__ CUtensorMap map) {
    __shared__ alignas(128) float tile[8];
    for (int i = 0; i < 8; ++i) tile[i] = -i;
    asm volatile("fence.proxy.async; cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {12, 1}], [%1];"
                 "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(&map),
                 "r"(static_cast<unsigned>(__cvta_generic_to_shared(tile)))
                 : "memory");
}

const cudaChannelFormatDesc kFloat = cudaCreateChannelDesc<float>();
std::vector<float> ramp(1024);

void sampleOnce(const cudaResourceDesc& resource, const cudaTextureDesc& sampling, Shape shape, float3 at) {
    cudaTextureObject_t texture = 0;
    SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    sample<<<1, 1>>>(texture, shape, at.x, at.y, at.z);
    cudaDeviceSynchronize();
    cudaDestroyTextureObject(texture);
}

cudaResourceDesc resourceOf(cudaArray_t array) {
    cudaResourceDesc resource{};
    resource.res.array.array = array;
    return resource;
}

void printArray(cudaArray_t array) {
    float texels[8] = {};
    SHOW(cudaMemcpy2DFromArray(texels, 16, array, 0, 0, 16, 2, cudaMemcpyDeviceToHost));
    for (const float texel : texels) printf("%g ", texel);
    printf("\n");
}

void arrays(const cudaTextureDesc& linear) {
    for (const unsigned flags : {0, cudaArrayLayered}) {
        cudaMemcpy3DParms copy{};
        copy.extent = {4, 3, 2};
        copy.srcPtr = {ramp.data(), 32, 8, 5};
        copy.srcPos = {4, 1, 1};
        copy.kind = cudaMemcpyHostToDevice;
        cudaMalloc3DArray(&copy.dstArray, &kFloat, copy.extent, flags);
        SHOW(cudaMemcpy3D(&copy));
        sampleOnce(resourceOf(copy.dstArray), linear, flags ? Layers : Volume, {1.3f, 2.1f, 1.2f});
        copy.dstPos.x = 1;
        SHOW(cudaMemcpy3D(&copy));
        cudaFreeArray(copy.dstArray);
    }
    cudaArray_t array;
    const cudaChannelFormatDesc three{32, 32, 32, 0, cudaChannelFormatKindFloat};
    SHOW(cudaMallocArray(&array, &three, 4, 4));
    SHOW(cudaMallocArray(&array, &kFloat, 200000, 4));
    cudaMallocArray(&array, &kFloat, 4, 2, cudaArraySurfaceLoadStore);
    SHOW(cudaMemcpy2DToArray(array, 0, 0, ramp.data(), 32, 32, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DToArray(array, 0, 0, ramp.data(), 32, 16, 2, cudaMemcpyHostToDevice));
    cudaSurfaceObject_t surface;
    const cudaResourceDesc resource = resourceOf(array);
    cudaCreateSurfaceObject(&surface, &resource);
    paint<<<1, 6>>>(surface, 100);
    printArray(array);
    sampleOnce(resource, linear, Plane, {2, 1, 0});
    cudaTextureDesc wrong = linear;
    wrong.readMode = cudaReadModeNormalizedFloat;
    cudaTextureObject_t texture;
    SHOW(cudaCreateTextureObject(&texture, &resource, &wrong, nullptr));
}

void mipmaps(cudaTextureDesc sampling) {
    cudaResourceDesc resource{cudaResourceTypeMipmappedArray};
    cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &kFloat, {8, 4, 0}, 9, cudaArraySurfaceLoadStore);
    cudaArray_t level;
    for (unsigned i = 0; cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, i) == cudaSuccess; ++i) {
        cudaExtent extent;
        cudaArrayGetInfo(nullptr, &extent, nullptr, level);
        printf("level %u is %zu by %zu\n", i, extent.width, extent.height);
        cudaSurfaceObject_t surface;
        const cudaResourceDesc one = resourceOf(level);
        cudaCreateSurfaceObject(&surface, &one);
        paint<<<1, dim3(8, 4)>>>(surface, 10 * i);
    }
    sampling.normalizedCoords = 1;
    sampling.mipmapFilterMode = cudaFilterModeLinear;
    sampling.maxMipmapLevelClamp = 3;
    sampleOnce(resource, sampling, Level, {0.4f, 0.5f, 1.25f});
    SHOW(cudaFreeMipmappedArray(resource.res.mipmap.mipmap));
}

void plainMemory(const cudaTextureDesc& linear, float* memory) {
    cudaResourceDesc resource{cudaResourceTypeLinear};
    resource.res.linear = {memory, kFloat, 64};
    sampleOnce(resource, {}, Fetch, {15, 0, 0});
    sampleOnce(resource, {}, Fetch, {16, 0, 0});
    resource.res.linear.devPtr = memory + 8;
    cudaTextureObject_t texture;
    SHOW(cudaCreateTextureObject(&texture, &resource, &linear, nullptr));
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {memory, kFloat, 5, 4, 64};
    sampleOnce(resource, linear, Plane, {9, 1.75f, 0});
}

void driver(float* memory) {
    const CUDA_ARRAY_DESCRIPTOR descriptor{4, 2, CU_AD_FORMAT_FLOAT, 1};
    CUDA_MEMCPY2D copy{};
    SHOW(cuArrayCreate(&copy.dstArray, &descriptor));
    copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.srcDevice = reinterpret_cast<CUdeviceptr>(memory);
    copy.srcPitch = 64;
    copy.WidthInBytes = 16;
    copy.Height = 2;
    SHOW(cuMemcpy2D(&copy));
    CUDA_RESOURCE_DESC resource{};
    resource.res.array.hArray = copy.dstArray;
    CUDA_TEXTURE_DESC sampling{};
    sampling.flags = CU_TRSF_NORMALIZED_COORDINATES;
    CUtexObject texture;
    SHOW(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
    sample<<<1, 1>>>(texture, Plane, 1.3f, -0.2f, 0);
    cudaDeviceSynchronize();

    PFN_cuTensorMapEncodeTiled_v12000 encode = nullptr;
    cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", reinterpret_cast<void**>(&encode), 12000, 0);
    // GCC puts a map that a function returns at such an address.
    alignas(64) char room[16 + sizeof(CUtensorMap)];
    const auto misaligned = reinterpret_cast<CUtensorMap*>(room + 16);
    const auto encodeWith = [&](cuuint64_t strideBytes, cuuint32_t boxWidth) {
        const cuuint64_t sizes[] = {16, 2};
        const cuuint32_t box[] = {boxWidth, 2}, steps[] = {1, 1};
        return encode(misaligned, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, memory, sizes, &strideBytes, box, steps, {}, {}, {}, {});
    };
    SHOW(encodeWith(68, 4));
    SHOW(encodeWith(64, 3));
    SHOW(encodeWith(64, 4));
    CUtensorMap map;
    memcpy(&map, room + 16, sizeof map);
    storeTile<<<1, 1>>>(map);
    cudaMemcpy(ramp.data(), memory, 256, cudaMemcpyDeviceToHost);
    printf("%g %g %g %g\n", ramp[27], ramp[29], ramp[31], ramp[45]);
}

int main() {
    std::iota(ramp.begin(), ramp.end(), 0.0f);
    float* memory;
    cudaMalloc(&memory, 4096);
    cudaMemcpy(memory, ramp.data(), 4096, cudaMemcpyHostToDevice);
    cudaTextureDesc linear{};
    linear.filterMode = cudaFilterModeLinear;
    arrays(linear);
    mipmaps(linear);
    plainMemory(linear, memory);
    driver(memory);
}
