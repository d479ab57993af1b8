// The kernels that bench_cpu times. One text serves CUDA and, through opencl_prelude.cl, OpenCL C.
#ifndef __OPENCL_VERSION__
#define KERNEL extern "C" __global__
#define GLOBAL
#endif

KERNEL void saxpy(GLOBAL const float* x, GLOBAL float* y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = 2.5f * x[i] + y[i];
}

KERNEL void matmul(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* c, int n) {
    __shared__ float tileA[16][16];
    __shared__ float tileB[16][16];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * 16 + ty, column = blockIdx.x * 16 + tx;
    float sum = 0;
    for (int t = 0; t < n; t += 16) {
        tileA[ty][tx] = a[row * n + t + tx];
        tileB[ty][tx] = b[(t + ty) * n + column];
        __syncthreads();
        for (int k = 0; k < 16; ++k) sum += tileA[ty][k] * tileB[k][tx];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

KERNEL void mandelbrot(GLOBAL float* counts, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= n || row >= n) return;
    double cx = -2.0 + 3.0 * column / n, cy = -1.5 + 3.0 * row / n, x = 0, y = 0;
    int count = 0;
    while (count < 256 && x * x + y * y <= 4.0) {
        double next = x * x - y * y + cx;
        y = 2.0 * x * y + cy;
        x = next;
        ++count;
    }
    counts[row * n + column] = count;
}

KERNEL void reduce(GLOBAL const float* x, GLOBAL float* sums, int n) {
    __shared__ float partial[256];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    partial[t] = i < n ? x[i] : 0.0f;
    __syncthreads();
    for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
        if (t < stride) partial[t] += partial[t + stride];
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = partial[0];
}

KERNEL void stencil(GLOBAL const float* in, GLOBAL float* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
    int i = y * n + x;
    out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

KERNEL void nbody(GLOBAL const float4* bodies, GLOBAL float4* forces, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float4 self = bodies[i], force = self;
    force.x = force.y = force.z = 0;
    for (int j = 0; j < n; ++j) {
        float4 other = bodies[j];
        float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
        float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
        float pull = other.w * inverse * inverse * inverse;
        force.x += dx * pull;
        force.y += dy * pull;
        force.z += dz * pull;
    }
    forces[i] = force;
}

KERNEL void histogram(GLOBAL const float* x, GLOBAL int* bins, int n) {
    __shared__ int counts[256];
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&counts[(int)(x[i] * 255.0f)], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}

KERNEL void search(GLOBAL const float* sorted, GLOBAL const float* keys, GLOBAL float* places, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float key = keys[i] * n;
    int low = 0, high = n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    places[i] = low;
}

// A tile is made of cores of 8 rows by 4 floats, which is how wgmma reads it. A row has 32 floats.
#define CORE_INDEX(row, k) ((row) / 8 * 256 + (k) / 4 * 32 + (row) % 8 * 4 + (k) % 4)

#ifndef __OPENCL_VERSION__
#define EIGHT(i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3]), "+f"(d[i + 4]), "+f"(d[i + 5]), \
                 "+f"(d[i + 6]), "+f"(d[i + 7])

__device__ unsigned long long describe(const float* tile) {
    return (__cvta_generic_to_shared(tile) & 0x3ffff) >> 4 | 8ull << 16 | 64ull << 32;
}

__device__ void multiplyTiles(float (&d)[32], const float* a, const float* b) {
    asm volatile("wgmma.mma_async.sync.aligned.m64n64k8.f32.tf32.tf32 {%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, "
                 "%11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, "
                 "%31}, %32, %33, 1, 1, 1;"
                 : EIGHT(0), EIGHT(8), EIGHT(16), EIGHT(24)
                 : "l"(describe(a)), "l"(describe(b))
                 : "memory");
}
#endif

// This multiplies a by the transpose of b, a tile of 64 x 64 to a block. OpenCL has no tensor cores, so PoCL gets loops.
KERNEL void wgmma(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* c, int n) {
    __shared__ float tileA[64 * 32] __attribute__((aligned(128)));
    __shared__ float tileB[64 * 32] __attribute__((aligned(128)));
    int t = threadIdx.x, top = blockIdx.y * 64, left = blockIdx.x * 64;
    int firstRow = t / 32 * 16 + t % 32 / 4, firstColumn = t % 4 * 2;
    float d[32];
    for (int i = 0; i < 32; ++i) d[i] = 0;
    for (int start = 0; start < n; start += 32) {
        for (int i = t; i < 64 * 32; i += 128) {
            int row = i / 32, k = i % 32;
            tileA[CORE_INDEX(row, k)] = a[(top + row) * n + start + k];
            tileB[CORE_INDEX(row, k)] = b[(left + row) * n + start + k];
        }
#ifdef __OPENCL_VERSION__
        __syncthreads();
        for (int k = 0; k < 32; ++k)
            for (int i = 0; i < 32; ++i)
                d[i] += tileA[CORE_INDEX(firstRow + i / 2 % 2 * 8, k)] *
                        tileB[CORE_INDEX(firstColumn + i / 4 * 8 + i % 2, k)];
#else
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
        __syncthreads();
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
        for (int k = 0; k < 32; k += 8) multiplyTiles(d, tileA + CORE_INDEX(0, k), tileB + CORE_INDEX(0, k));
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
#endif
        __syncthreads();
    }
    for (int i = 0; i < 32; ++i) c[(top + firstRow + i / 2 % 2 * 8) * n + left + firstColumn + i / 4 * 8 + i % 2] = d[i];
}

#ifndef __OPENCL_VERSION__
// The block that finishes last reads what all the others wrote, so only the exact race checker can check `squares`.
KERNEL void handover(const float* in, float* squares, unsigned* finished, float* sums, int n) {
    __shared__ bool isLast;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    squares[i] = in[i] * in[i];
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) isLast = atomicInc(finished, gridDim.x - 1) == gridDim.x - 1;
    __syncthreads();
    if (!isLast) return;
    __threadfence();
    float sum = 0;
    for (int j = threadIdx.x; j < n; j += blockDim.x) sum += squares[j];
    sums[threadIdx.x] = sum;
}
#endif
