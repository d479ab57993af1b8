extern "C" __global__ void heat(float *next, const float *u, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int i = y * n + x;
    bool isInside = x > 0 && y > 0 && x < n - 1 && y < n - 1;
    next[i] = isInside ? u[i] + 0.2f * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] - 4 * u[i]) : 0;
}
