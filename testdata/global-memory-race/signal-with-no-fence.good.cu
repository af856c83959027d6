// The block with the last ticket adds up the parts of all.
// run: no, a GPU seldom lets the ticket overtake the part
#include "../check.h"

__global__ void total(int *parts, unsigned *tickets, int *out) {
    if (threadIdx.x != 0) return;
    parts[blockIdx.x] = blockIdx.x;
    __threadfence();
    if (atomicAdd(tickets, 1) != gridDim.x - 1) return;
    int sum = 0;
    for (int i = 0; i < gridDim.x; i++) sum += parts[i];
    *out = sum;
}

void run(int *parts, unsigned *tickets, int *out, int blocks) {
    total<<<blocks, 32>>>(parts, tickets, out);
    CHECK(cudaGetLastError());
}

int main() {}
