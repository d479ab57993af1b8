// The optimiser hides the bug of sumRows. With CORRECT=1, the program launches only the other kernels, which have none.

#include <cstdio>
#include <new>

__constant__ int divisor;

template <class T> __global__ void sumRows(const T* in, T* out, int n) {
    T sum;
    for (int i = 0; i < n; ++i) sum += in[threadIdx.x * n + i];
    out[threadIdx.x] = sum;
}

static __global__ void divide(int* out) {
    out[threadIdx.x] = 84 / divisor;
}

struct Shape {
    __device__ virtual int corners() const = 0;
};
struct Square : Shape {
    __device__ int corners() const override { return 4; }
};

__global__ void make(Square* square) {
    new (square) Square;
}

__global__ void count(const Shape* shape, int* out) {
    *out = shape->corners();
}

int main() {
    int *in, *out;
    cudaMalloc(&in, 4096);
    cudaMalloc(&out, 128);
    cudaMemset(in, 0, 4096);
    if (CORRECT) {
        const int two = 2;
        cudaMemcpyToSymbol(divisor, &two, sizeof two);
        divide<<<1, 32>>>(out);
        make<<<1, 1>>>(reinterpret_cast<Square*>(in));
        count<<<1, 1>>>(reinterpret_cast<Square*>(in), out);
    } else {
        sumRows<<<1, 32>>>(in, out, 32);
    }
    cudaFree(in);
    cudaFree(out);
    std::puts("done");
}
