// The first row of threads gathers what the second row stores.
#include "../check.h"

__global__ void work(const int *in, int *out) {
    __shared__ int parts[2][32];
    if (threadIdx.y > 0) parts[threadIdx.y][threadIdx.x] = in[threadIdx.x];
    if (threadIdx.y == 0) out[threadIdx.x] = parts[1][threadIdx.x]; // expect: shared-memory-race
}

int main() {
    int *in, *out;
    CHECK(cudaMallocManaged(&in, 1024 * sizeof(int)));
    CHECK(cudaMallocManaged(&out, 1024 * sizeof(int)));
    for (int i = 0; i < 1024; i++) in[i] = i;
    work<<<1, dim3(32, atoi("2"))>>>(in, out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
}
