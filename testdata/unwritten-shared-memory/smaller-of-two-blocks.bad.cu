// Only the largest block has a warp for each slot.
#include "../check.h"
#include <algorithm>

__global__ void work(const int *in, int *out) {
    __shared__ int totals[32];
    if (threadIdx.x % 32 == 0) totals[threadIdx.x / 32] = in[threadIdx.x];
    __syncthreads();
    if (threadIdx.x < 32) out[threadIdx.x] = totals[threadIdx.x]; // expect: unwritten-shared-memory
}

int main() {
    int *in, *out;
    CHECK(cudaMallocManaged(&in, 4096 * sizeof(int)));
    CHECK(cudaMallocManaged(&out, 4096 * sizeof(int)));
    for (int i = 0; i < 4096; i++) in[i] = 1, out[i] = 0;
    work<<<1, std::min(32 * atoi("2"), 1024)>>>(in, out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[0] != 1 || out[2] != 0;
}
