// The flag is clear before any thread raises it.
#include "../check.h"

__global__ void work(const int *in, int *out) {
    __shared__ int found;
    if (threadIdx.x == 0) found = 0;
    __syncthreads();
    if (in[threadIdx.x] > 0) found = 1;
    __syncthreads();
    if (threadIdx.x == 0) *out = found;
}

int main() {
    int *in, *out;
    CHECK(cudaMallocManaged(&in, 4096 * sizeof(int)));
    CHECK(cudaMallocManaged(&out, 4096 * sizeof(int)));
    for (int i = 0; i < 4096; i++) in[i] = 1, out[i] = 0;
    work<<<1, 256>>>(in, out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[0] != 1;
}
