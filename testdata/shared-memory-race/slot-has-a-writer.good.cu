// A barrier follows the first stores.
#include "../check.h"

__global__ void work(const int *in, int *out) {
    __shared__ int sums[512];
    sums[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    for (int half = 256; half > 0; half /= 2) {
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0) *out = sums[0];
}

int main() {
    int *in, *out;
    CHECK(cudaMallocManaged(&in, 1024 * sizeof(int)));
    CHECK(cudaMallocManaged(&out, 1024 * sizeof(int)));
    for (int i = 0; i < 1024; i++) in[i] = i;
    work<<<1, atoi("512")>>>(in, out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
}
