// Compares cuBLAS with plain loops, and prints each routine that differs. Most values are small whole numbers, so
// their results are exact.

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <mma.h>

#include <cmath>
#include <complex>
#include <cstdio>
#include <vector>

using Complex = std::complex<float>;

#define CHECK(condition) ((void)((condition) || printf("line %d: %s\n", __LINE__, #condition)))
#define SUCCEEDS(call) CHECK((call) == CUBLAS_STATUS_SUCCESS)

template <class T> struct Array {
    explicit Array(std::vector<T> values) : host(values) {
        cudaMalloc(&device, host.size() * sizeof(T));
        SUCCEEDS(cublasSetVector(host.size(), sizeof(T), host.data(), 1, device, 1));
    }
    Array(int count, int seed) : Array(valuesFrom(count, seed)) {}
    ~Array() { cudaFree(device); }

    static std::vector<T> valuesFrom(int count, int seed) {
        std::vector<T> values;
        for (int i = 0; i < count; ++i) values.push_back(T(float((i * seed + i / 5) % 7 - 3)));
        return values;
    }

    std::vector<T> fetch() const {
        std::vector<T> values(host.size());
        SUCCEEDS(cublasGetVector(host.size(), sizeof(T), device, 1, values.data(), 1));
        return values;
    }
    bool agrees() const { return fetch() == host; }

    std::vector<T> host;
    T* device;
};

constexpr int m = 4, n = 8, k = 12, ld = 16, size = ld * ld;

template <class In, class Out>
void multiply(bool turnsA, bool turnsB, Out alpha, const In* a, const In* b, Out beta, Out* c) {
    for (int row = 0; row < m; ++row)
        for (int column = 0; column < n; ++column) {
            Out sum = 0;
            for (int i = 0; i < k; ++i)
                sum += Out(turnsA ? a[i + row * ld] : a[row + i * ld]) * Out(turnsB ? b[column + i * ld] : b[i + column * ld]);
            c[row + column * ld] = alpha * sum + (beta == 0 ? 0 : beta * c[row + column * ld]);
        }
}

void products(cublasHandle_t handle) {
    const float two = 2, three = 3, zero = 0;
    Array<float> a(2 * size, 3), b(2 * size, 5);
    for (cublasOperation_t opA : {CUBLAS_OP_N, CUBLAS_OP_T})
        for (cublasOperation_t opB : {CUBLAS_OP_N, CUBLAS_OP_T}) {
            Array<float> c(size, 2);
            SUCCEEDS(cublasSgemm(handle, opA, opB, m, n, k, &two, a.device, ld, b.device, ld, &three, c.device, ld));
            multiply(opA, opB, two, a.host.data(), b.host.data(), three, c.host.data());
            CHECK(c.agrees());
        }

    Array<float> unset(std::vector<float>(m, NAN));
    SUCCEEDS(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, 1, k, &two, a.device, ld, b.device, ld, &zero, unset.device, m));
    CHECK(!std::isnan(unset.fetch()[0]));

    Array<float> c(2 * size, 4);
    SUCCEEDS(cublasSgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_T, m, n, k, &two, a.device, ld, size, b.device, ld, 0,
                                       &three, c.device, ld, size, 2));
    for (int at : {0, size}) multiply(false, true, two, &a.host[at], b.host.data(), three, &c.host[at]);
    CHECK(c.agrees());
    Array<float*> as({a.device + size, a.device}), bs({b.device, b.device + size}), cs({c.device, c.device + size});
    SUCCEEDS(cublasSgemmBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &two, as.device, ld, bs.device, ld, &three, cs.device, ld, 2));
    for (int at : {0, size}) multiply(false, false, two, &a.host[size - at], &b.host[at], three, &c.host[at]);
    CHECK(c.agrees());

    Array<__half> halfA(size, 3), halfB(size, 5);
    SUCCEEDS(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &two, halfA.device, CUDA_R_16F, ld, halfB.device, CUDA_R_16F,
                          ld, &three, c.device, CUDA_R_32F, ld, CUDA_R_32F, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
    multiply(false, false, two, a.host.data(), b.host.data(), three, c.host.data());
    CHECK(c.agrees());
    const __half halfTwo = 2.0f, halfZero = 0.0f;
    Array<__half> halfC(size, 1);
    SUCCEEDS(cublasHgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &halfTwo, halfA.device, ld, halfB.device, ld, &halfZero, halfC.device, ld));
    multiply(false, false, two, a.host.data(), b.host.data(), zero, c.host.data());
    CHECK(float(halfC.fetch()[1 + 2 * ld]) == c.host[1 + 2 * ld]);

    const int one = 1;
    Array<signed char> byteA(size, 3), byteB(size, 5);
    Array<int> sums(size, 2);
    SUCCEEDS(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, &one, byteA.device, CUDA_R_8I, ld, byteB.device, CUDA_R_8I, ld,
                          &one, sums.device, CUDA_R_32I, ld, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
    multiply(true, false, 1, byteA.host.data(), byteB.host.data(), 1, sums.host.data());
    CHECK(sums.agrees());

    CHECK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &two, a.device, m - 1, b.device, ld, &zero, c.device, ld) ==
          CUBLAS_STATUS_INVALID_VALUE);
    CHECK(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &two, a.device, CUDA_R_32F, ld, halfB.device, CUDA_R_16F, ld, &zero,
                       c.device, CUDA_R_32F, ld, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT) == CUBLAS_STATUS_NOT_SUPPORTED);
}

// Multiplies a 16 x depth matrix, stored by rows, by a depth x 16 one, stored by columns.
__global__ void multiplyOnTensorCores(const __half* a, const __half* b, float* c, int depth) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, __half, row_major> rows;
    fragment<matrix_b, 16, 16, 16, __half, col_major> columns;
    fragment<accumulator, 16, 16, 16, float> sums;
    fill_fragment(sums, 0);
    for (int i = 0; i < depth; i += 16) {
        load_matrix_sync(rows, a + i, depth);
        load_matrix_sync(columns, b + i, depth);
        mma_sync(sums, rows, columns, sums);
    }
    store_matrix_sync(c, sums, 16, mem_col_major);
}

// These sums are not exact, and cuBLAS must round them as the kernel does.
void rounding(cublasHandle_t handle) {
    constexpr int depth = 64;
    std::vector<__half> values;
    for (int i = 0; i < 16 * depth; ++i) values.push_back(std::sin(float(i)));
    Array<__half> a(values), b(std::vector<__half>(values.rbegin(), values.rend()));
    Array<float> ofKernel(size, 1), ofCublas(size, 2);
    multiplyOnTensorCores<<<1, 32>>>(a.device, b.device, ofKernel.device, depth);
    const float one = 1, zero = 0;
    SUCCEEDS(cublasSgemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, 16, 16, depth, &one, a.device, CUDA_R_16F, depth, b.device, CUDA_R_16F,
                           depth, &zero, ofCublas.device, CUDA_R_32F, 16));
    CHECK(ofKernel.fetch() == ofCublas.fetch());
}

void matrices(cublasHandle_t handle) {
    const double two = 2, three = 3;
    Array<double> a(size, 3), b(size, 5), c(size, 1), x(2 * ld, 2), y(2 * ld, 4);
    SUCCEEDS(cublasDgemv(handle, CUBLAS_OP_T, m, n, &two, a.device, ld, x.device, 2, &three, y.device, -1));
    for (int j = 0; j < n; ++j) {
        y.host[n - 1 - j] *= three;
        for (int i = 0; i < m; ++i) y.host[n - 1 - j] += two * a.host[i + j * ld] * x.host[2 * i];
    }
    CHECK(y.agrees());
    SUCCEEDS(cublasDgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, m, n, &two, a.device, ld, &three, b.device, ld, c.device, ld));
    SUCCEEDS(cublasDger(handle, m, n, &two, x.device, 1, y.device, 2, c.device, ld));
    for (int i = 0; i < m; ++i)
        for (int j = 0; j < n; ++j)
            c.host[i + j * ld] = two * a.host[j + i * ld] + three * b.host[i + j * ld] + two * x.host[i] * y.host[2 * j];
    CHECK(c.agrees());
    std::vector<double> corner(m * n);
    SUCCEEDS(cublasGetMatrix(m, n, sizeof(double), c.device, ld, corner.data(), m));
    CHECK(corner[3 + 5 * m] == c.host[3 + 5 * ld]);
}

void vectors(cublasHandle_t handle) {
    const float two = 2, zero = 0, one = 1;
    Array<float> x({3, -4, 0, 4}), y({1, 2, 3, 4});
    float result = 0;
    int index = 0;
    CHECK(!cublasSdot(handle, 4, x.device, 1, y.device, -1, &result) && result == 4);
    CHECK(!cublasSnrm2(handle, 2, x.device, 1, &result) && result == 5);
    CHECK(!cublasSasum(handle, 2, x.device + 1, 2, &result) && result == 8);
    CHECK(!cublasSasum(handle, 0, x.device, 1, &result) && result == 0);
    CHECK(!cublasIsamax(handle, 4, x.device, 1, &index) && index == 2);
    CHECK(!cublasIsamin(handle, 4, x.device, 1, &index) && index == 3);
    SUCCEEDS(cublasSaxpy(handle, 2, &two, x.device, 1, y.device, 2));
    SUCCEEDS(cublasSscal(handle, 4, &two, x.device, 1));
    SUCCEEDS(cublasSswap(handle, 4, x.device, 1, y.device, 1));
    CHECK(x.fetch() == std::vector<float>({7, 2, -5, 4}) && y.fetch() == std::vector<float>({6, -8, 0, 8}));
    SUCCEEDS(cublasSrot(handle, 4, x.device, 1, y.device, 1, &zero, &one));
    CHECK(x.fetch() == std::vector<float>({6, -8, 0, 8}) && y.fetch() == std::vector<float>({-7, -2, 5, -4}));
    SUCCEEDS(cublasScopy(handle, 4, x.device, 0, y.device, 1));
    CHECK(y.fetch() == std::vector<float>(4, 6));

    Array<Complex> z({{1, 2}, {3, -1}});
    const auto* onDevice = reinterpret_cast<cuComplex*>(z.device);
    cuComplex product;
    CHECK(!cublasCdotc(handle, 2, onDevice, 1, onDevice, 1, &product) && product.x == 15 && product.y == 0);
    CHECK(!cublasCdotu(handle, 2, onDevice, 1, onDevice, 1, &product) && product.x == 5 && product.y == -2);
    CHECK(!cublasScasum(handle, 2, onDevice, 1, &result) && result == 7);
}

void graphWithScalarsOnTheDevice(cublasHandle_t handle) {
    Array<float> x(std::vector<float>(2, 1)), factor(std::vector<float>{0});
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t instance;
    cudaStreamCreate(&stream);
    SUCCEEDS(cublasSetStream(handle, stream));
    SUCCEEDS(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    SUCCEEDS(cublasSasum(handle, 2, x.device, 1, factor.device));
    SUCCEEDS(cublasSscal(handle, 2, factor.device, x.device, 1));
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&instance, graph);
    CHECK(x.agrees());
    for (int i = 0; i < 2; ++i) cudaGraphLaunch(instance, stream);
    cudaStreamSynchronize(stream);
    CHECK(x.fetch() == std::vector<float>(2, 8));
}

int main() {
    cublasHandle_t handle;
    SUCCEEDS(cublasCreate(&handle));
    products(handle);
    rounding(handle);
    matrices(handle);
    vectors(handle);
    graphWithScalarsOnTheDevice(handle);
    SUCCEEDS(cublasDestroy(handle));
    printf("done\n");
}
