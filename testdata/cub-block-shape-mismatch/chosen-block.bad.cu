// A small block leaves the slots of the missing warps as they were.
#include "../check.h"
#include <algorithm>
#include <cub/block/block_reduce.cuh>

__global__ void work(const int *in, int *out) {
    using Reduce = cub::BlockReduce<int, 256>;
    __shared__ Reduce::TempStorage storage;
    for (int i = threadIdx.x; i < int(sizeof storage / 4); i += blockDim.x) ((int *)&storage)[i] = 1;
    __syncthreads();
    int sum = Reduce(storage).Sum(in[threadIdx.x]); // expect: cub-block-shape-mismatch
    if (threadIdx.x == 0) *out = sum;
}

int main() {
    int *in, *out;
    CHECK(cudaMallocManaged(&in, 4096 * sizeof(int)));
    CHECK(cudaMallocManaged(&out, 4096 * sizeof(int)));
    for (int i = 0; i < 4096; i++) in[i] = 1, out[i] = 0;
    work<<<1, std::min(atoi("64"), 256)>>>(in, out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[0] != 64;
}
