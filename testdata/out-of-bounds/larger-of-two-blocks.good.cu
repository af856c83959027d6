// The array has a slot for each warp of either block.
#include "../check.h"

__global__ void work(const int *in, int *out) {
    __shared__ int totals[32];
    if (threadIdx.x % 32 == 0) totals[threadIdx.x / 32] = in[threadIdx.x];
    __syncthreads();
    if (threadIdx.x < blockDim.x / 32) out[threadIdx.x] = totals[threadIdx.x];
}

int main() {
    int *in, *out;
    CHECK(cudaMallocManaged(&in, 4096 * sizeof(int)));
    CHECK(cudaMallocManaged(&out, 4096 * sizeof(int)));
    for (int i = 0; i < 4096; i++) in[i] = 1, out[i] = 0;
    work<<<1, atoi("4096") < 1024 ? 256 : 1024>>>(in, out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[31] != 1;
}
