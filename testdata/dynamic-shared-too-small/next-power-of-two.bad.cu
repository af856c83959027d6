// The block is the next power of two, and the memory counts its threads but not their bytes.
#include "../check.h"

__global__ void reverse(int *out) {
    extern __shared__ int row[];
    row[threadIdx.x] = threadIdx.x; // expect: dynamic-shared-too-small
    __syncthreads();
    out[threadIdx.x] = row[blockDim.x - 1 - threadIdx.x];
}

int main() {
    int count = atoi(getenv("COUNT") ? getenv("COUNT") : "1000");
    int padded = 1;
    while (padded < count) padded *= 2;
    const int room = 4096;
    int *out;
    CHECK(cudaMallocManaged(&out, room * sizeof(int)));
    for (int i = 0; i < room; i++) out[i] = 0;
    reverse<<<1, padded, padded>>>(out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[0] != padded - 1;
}
