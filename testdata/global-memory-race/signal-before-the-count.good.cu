// The last block takes the total, to which other warps of a block may not yet have added.
// run: no, the caller is in another file
#include "../check.h"

__global__ void count(const int *in, int *total, unsigned *tickets, int *out) {
    atomicAdd(total, in[blockIdx.x * 128 + threadIdx.x]);
    __threadfence();
    __syncthreads();
    if (threadIdx.x != 0) return;
    if (atomicAdd(tickets, 1) == gridDim.x - 1) *out = atomicExch(total, 0);
}

void run(const int *in, int *total, unsigned *tickets, int *out, int blocks) {
    count<<<blocks, 128>>>(in, total, tickets, out);
    CHECK(cudaGetLastError());
}

int main() {}
