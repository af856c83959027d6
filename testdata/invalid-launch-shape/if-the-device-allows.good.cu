// The large block is only used on a device that allows it.
// heuristic: tested-against-device-limit
#include "../check.h"

__global__ void count(int *out) { atomicAdd(out, 1); }

int main() {
    cudaFuncAttributes kernel;
    CHECK(cudaFuncGetAttributes(&kernel, count));
    int *out;
    CHECK(cudaMalloc(&out, 1 * sizeof(int)));
    CHECK(cudaMemset(out, 0, 1 * sizeof(int)));
    if (kernel.maxThreadsPerBlock >= 2048) count<<<1, 2048>>>(out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(out));
}
