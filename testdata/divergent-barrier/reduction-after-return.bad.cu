// Threads that have returned leave no value for the reduction, unless it is told how many there are.
// run: no, the caller is in another file
#include "../check.h"

#include <cub/block/block_reduce.cuh>

__global__ void total(const int *in, int *out, int n) {
    using Reduce = cub::BlockReduce<int, 256>;
    __shared__ Reduce::TempStorage storage;
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i >= n) return;
    int sum = Reduce(storage).Sum(in[i]); // expect: divergent-barrier
    if (threadIdx.x == 0) atomicAdd(out, sum);
}

// Whole blocks may return.
__global__ void total_of_rows(const int *in, int *out, int rows) {
    using Reduce = cub::BlockReduce<int, 256>;
    __shared__ Reduce::TempStorage storage;
    if (blockIdx.x >= rows) return;
    int sum = Reduce(storage).Sum(in[blockIdx.x * 256 + threadIdx.x]);
    if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

void run(const int *in, int *out, int n) {
    total<<<(n + 255) / 256, 256>>>(in, out, n);
    total_of_rows<<<64, 256>>>(in, out, n / 256);
    CHECK(cudaGetLastError());
}

int main() {}
