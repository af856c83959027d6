// A barrier follows the stores of the warps.
#include "../check.h"

__global__ void work(const int *in, int *out) {
    __shared__ int totals[32];
    if (threadIdx.x % 32 == 0) totals[threadIdx.x / 32] = in[threadIdx.x];
    __syncthreads();
    if (threadIdx.x < blockDim.x / 32) out[threadIdx.x] = totals[threadIdx.x];
}

int main() {
    int *in, *out;
    CHECK(cudaMallocManaged(&in, 1024 * sizeof(int)));
    CHECK(cudaMallocManaged(&out, 1024 * sizeof(int)));
    for (int i = 0; i < 1024; i++) in[i] = i;
    work<<<1, atoi("1024") / 8>>>(in, out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
}
