// The test with `min` only cuts the last tile short.
#include "../check.h"

__global__ void spread(float *cells, int count) {
    __shared__ float tile[64 * 5];
    int length = min(count - (int)blockIdx.x * 64, 64);
    if (threadIdx.x < length) tile[threadIdx.x * 5] = 1;
    __syncthreads();
    if (threadIdx.x == 0) cells[blockIdx.x] = tile[0];
}

int main() {
    int count = atoi("100");
    float *cells;
    CHECK(cudaMalloc(&cells, count * sizeof(float)));
    spread<<<(count + 63) / 64, 64>>>(cells, count);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(cells));
}
