#include "../check.h"
#include <cub/block/block_reduce.cuh>

__global__ void total(int *out) {
    using Reduce = cub::BlockReduce<int, 128>;
    __shared__ Reduce::TempStorage slots[2];
    auto &storage = slots[blockIdx.x % 2];
    int sum = Reduce(storage).Sum(threadIdx.x);
    if (threadIdx.x == 0) *out = sum;
}

int main() {
    int *out;
    CHECK(cudaMallocManaged(&out, 1 * sizeof(int)));
    for (int i = 0; i < 1; i++) out[i] = 0;
    total<<<1, 128>>>(out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return *out != 127 * 64;
}
