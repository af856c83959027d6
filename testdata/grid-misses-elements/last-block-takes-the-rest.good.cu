// The grid is rounded down, and its last block has a longer tile.
#include "../check.h"

__global__ void fill(int *out, int n) {
    int start = blockIdx.x * 256;
    int end = blockIdx.x == gridDim.x - 1 ? n : min(start + 256, n);
    for (int i = start + threadIdx.x; i < end; i += 32) out[i] = 1;
}

int main() {
    int n = atoi(getenv("COUNT") ? getenv("COUNT") : "1001");
    int *out;
    CHECK(cudaMallocManaged(&out, n * sizeof(int)));
    fill<<<max(1, n / 256), 32>>>(out, n);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[n - 1] != 1;
}
