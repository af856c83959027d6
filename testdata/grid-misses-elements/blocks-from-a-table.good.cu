// A benchmark tries each of several blocks, with a grid to suit it.
#include "../check.h"

__global__ void fill(int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 1;
}

int main() {
    const int n = 8192, blocks[] = {32, 64, 128, 256, 512, 1024};
    int *out;
    CHECK(cudaMalloc(&out, n * sizeof(int)));
    for (int trial = 0; trial < 600; trial++) {
        int threads = blocks[trial / 100];
        fill<<<(n + threads - 1) / threads, threads>>>(out, n);
        CHECK(cudaGetLastError());
    }
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(out));
}
