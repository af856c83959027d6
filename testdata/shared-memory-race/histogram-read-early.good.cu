// The bins are read while other warps may still be counting.
#include "../check.h"

__global__ void count(const int *keys, int *out) {
    __shared__ int bins[8];
    if (threadIdx.x < 8) bins[threadIdx.x] = 0;
    __syncthreads();
    __nanosleep(threadIdx.x / 32 * 100000); // the later warps come late on any GPU
    atomicAdd(&bins[keys[threadIdx.x]], 1);
    __syncthreads();
    if (threadIdx.x < 8) out[threadIdx.x] = bins[threadIdx.x];
}

int main() {
    int *keys;
    CHECK(cudaMallocManaged(&keys, 256 * sizeof(int)));
    for (int i = 0; i < 256; i++) keys[i] = i % 8;
    int *out;
    CHECK(cudaMallocManaged(&out, 8 * sizeof(int)));
    for (int i = 0; i < 8; i++) out[i] = 0;
    count<<<1, 256>>>(keys, out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[3] != 32;
}
