// Each cost is made from another, and nothing gives the first.
#include "../check.h"

__global__ void spread(const int *blocked, int *costs) {
    if (!blocked[threadIdx.x])
        costs[threadIdx.x + 32] = costs[threadIdx.x] + 1; // expect: uninitialized-device-memory
}

int main() {
    int *blocked, *costs;
    CHECK(cudaMalloc(&blocked, 32 * sizeof(int)));
    CHECK(cudaMalloc(&costs, 64 * sizeof(int)));
    CHECK(cudaMemset(blocked, 0, 32 * sizeof(int)));
    spread<<<1, 32>>>(blocked, costs);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(blocked));
    CHECK(cudaFree(costs));
}
