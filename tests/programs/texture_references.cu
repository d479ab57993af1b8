// Binds texture and surface references through the driver API, and prints what a kernel then reads. CUDA 13 cannot
// compile references, so the kernels are PTX. texture_references.txt is what NVIDIA's driver prints on an H200.
#define CUDA_ENABLE_DEPRECATED
#include <cuda.h>

#include <cstdio>
#include <numeric>
#include <vector>

#define SHOW(call) printf("%s: %d\n", #call, static_cast<int>(call))

const char* const kPtx = R"(.version 6.0
.target sm_52
.address_size 64
.global .texref line, plane;
.global .texref preset = { filter_mode = linear,
                           addr_mode_0 = clamp_to_border };
.visible .global .surfref canvas;
.entry fetch(.param .u64 out, .param .f32 x, .param .f32 y) {
    .reg .b64 p; .reg .b32 i, v<4>;
    ld.param.u64 p, [out]; ld.param.b32 i, [x]; cvt.rzi.s32.f32 i, i;
    tex.1d.v4.f32.s32 {v0, v1, v2, v3}, [line, {i}];
    st.global.v2.b32 [p], {v0, v1};
}
.entry sample(.param .u64 out, .param .f32 x, .param .f32 y) {
    .reg .b64 p, pointer; .reg .b32 a, b, v<4>;
    ld.param.u64 p, [out]; ld.param.b32 a, [x]; ld.param.b32 b, [y];
    mov.u64 pointer, plane;
    tex.level.2d.v4.f32.f32 {v0, v1, v2, v3}, [pointer, {a, b}], 0f3F000000;
    txq.width.b32 v1, [plane]; cvt.rn.f32.u32 v1, v1;
    st.global.v2.b32 [p], {v0, v1};
}
.entry compare(.param .u64 out, .param .f32 x, .param .f32 y) {
    .reg .b64 p; .reg .b32 v<4>, w; .reg .f32 a, b;
    ld.param.u64 p, [out]; ld.param.b32 a, [x]; ld.param.b32 b, [y];
    tex.2d.v4.f32.f32 {w, v1, v2, v3}, [preset, {a, b}], b;
    tld4.r.2d.v4.f32.f32 {v0, v1, v2, v3}, [preset, {a, b}], a;
    st.global.v2.b32 [p], {w, v0};
}
.entry paint(.param .u64 out, .param .f32 x, .param .f32 y) {
    .reg .b64 p; .reg .b32 zero, v<2>;
    ld.param.u64 p, [out]; ld.param.b32 v0, [x]; mov.b32 zero, 0;
    sust.b.2d.b32.trap [canvas, {zero, zero}], {v0};
    suq.height.b32 v1, [canvas]; cvt.rn.f32.u32 v1, v1;
    st.global.v2.b32 [p], {v0, v1};
})";

CUmodule module;
CUdeviceptr results;

void launch(const char* name, float x, float y, CUdeviceptr out) {
    CUfunction kernel;
    cuModuleGetFunction(&kernel, module, name);
    void* arguments[] = {&out, &x, &y};
    cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
}

void show(const char* name, float x, float y = 0) {
    launch(name, x, y, results);
    float values[2];
    cuMemcpyDtoH(values, results, sizeof values);
    printf("%s at %g, %g: %.9g %.9g\n", name, x, y, values[0], values[1]);
}

CUtexref referenceNamed(const char* name) {
    CUtexref reference = nullptr;
    SHOW(cuModuleGetTexRef(&reference, module, name));
    return reference;
}

void fill(CUarray array, CUdeviceptr from) {
    CUDA_ARRAY_DESCRIPTOR shape;
    cuArrayGetDescriptor(&shape, array);
    CUDA_MEMCPY2D copy{};
    copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.srcDevice = from;
    copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.dstArray = array;
    copy.srcPitch = copy.WidthInBytes = 4 * shape.Width;
    copy.Height = shape.Height;
    cuMemcpy2D(&copy);
}

void linearMemory(CUdeviceptr ramp) {
    CUtexref line = referenceNamed("line");
    size_t offset = 1;
    SHOW(cuTexRefSetAddress(&offset, line, ramp + 520, 64));
    printf("offset %zu\n", offset);
    show("fetch", 3);
    SHOW(cuTexRefSetFormat(line, CU_AD_FORMAT_FLOAT, 2));
    show("fetch", 3);
    show("fetch", 8);
    show("fetch", 9);
    // Each launch keeps the binding that it was made with.
    launch("fetch", 1, 0, results + 8);
    cuTexRefSetAddress(nullptr, referenceNamed("line"), ramp, 64);
    show("fetch", 1);
    float earlier;
    cuMemcpyDtoH(&earlier, results + 8, sizeof earlier);
    printf("earlier %g\n", earlier);
    cuTexRefSetFormat(line, CU_AD_FORMAT_UNSIGNED_INT16, 2);
    show("fetch", 3);
}

void images(CUdeviceptr ramp) {
    CUtexref plane = referenceNamed("plane");
    const CUDA_ARRAY3D_DESCRIPTOR shape{8, 4, 0, CU_AD_FORMAT_FLOAT, 1, CUDA_ARRAY3D_SURFACE_LDST};
    CUarray array;
    cuArray3DCreate(&array, &shape);
    fill(array, ramp);
    SHOW(cuTexRefSetArray(plane, array, CU_TRSA_OVERRIDE_FORMAT));
    show("sample", 9.25f, 1.5f);
    SHOW(cuTexRefSetFlags(plane, CU_TRSF_NORMALIZED_COORDINATES));
    show("sample", 1.3f, -0.2f);
    SHOW(cuTexRefSetFilterMode(plane, CU_TR_FILTER_MODE_LINEAR));
    SHOW(cuTexRefSetAddressMode(plane, 0, CU_TR_ADDRESS_MODE_MIRROR));
    SHOW(cuTexRefSetAddressMode(plane, 1, CU_TR_ADDRESS_MODE_BORDER));
    SHOW(cuTexRefSetAddressMode(plane, 3, CU_TR_ADDRESS_MODE_BORDER));
    float border[] = {100, 0, 0, 0};
    SHOW(cuTexRefSetBorderColor(plane, border));
    show("sample", 1.25f, 0);

    const CUDA_ARRAY_DESCRIPTOR pitched{4, 4, CU_AD_FORMAT_FLOAT, 1};
    SHOW(cuTexRefSetAddress2D(plane, &pitched, ramp, 512));
    show("sample", 0.5f, 0.5f);

    CUmipmappedArray mipmap;
    cuMipmappedArrayCreate(&mipmap, &shape, 2);
    for (unsigned index = 0; index < 2; ++index) {
        CUarray level;
        cuMipmappedArrayGetLevel(&level, mipmap, index);
        fill(level, ramp + 400 * index);
    }
    SHOW(cuTexRefSetMipmappedArray(plane, mipmap, CU_TRSA_OVERRIDE_FORMAT));
    SHOW(cuTexRefSetMipmapFilterMode(plane, CU_TR_FILTER_MODE_LINEAR));
    SHOW(cuTexRefSetMipmapLevelClamp(plane, 0, 1));
    show("sample", 0.5f, 0.5f);
    SHOW(cuTexRefSetMipmapLevelBias(plane, 0.5f));
    show("sample", 0.5f, 0.5f);

    CUsurfref canvas;
    SHOW(cuModuleGetSurfRef(&canvas, module, "canvas"));
    SHOW(cuSurfRefSetArray(canvas, array, 0));
    show("paint", -7);
    cuTexRefSetArray(referenceNamed("preset"), array, CU_TRSA_OVERRIDE_FORMAT);
    show("compare", 0.75f, 0.5f);
    show("compare", -2, 1.25f);
}

int main() {
    cuInit(0);
    CUcontext context;
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    SHOW(cuModuleLoadData(&module, kPtx));
    referenceNamed("missing");

    std::vector<float> values(1024);
    std::iota(values.begin(), values.end(), 0.0f);
    CUdeviceptr ramp;
    cuMemAlloc(&ramp, 4096);
    cuMemcpyHtoD(ramp, values.data(), 4096);
    cuMemAlloc(&results, 16);
    linearMemory(ramp);
    images(ramp);
}
