// The block is the first power of two that covers a row.
// options: --extend-select scale
#include "../check.h"

__global__ void fill(int *out, int width) {
    for (int x = threadIdx.x; x < width; x += blockDim.x) out[x] = 1;
}

int main() {
    int width = atoi("1025");
    int *out;
    CHECK(cudaMalloc(&out, width * sizeof(int)));
    int threads = 1;
    while (threads < width) threads *= 2;
    fill<<<1, threads>>>(out, width); // expect: launch-limit
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(out));
}
