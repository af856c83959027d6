// The test lets as many slots through as the list has.
// heuristic: counter-reaches-capacity
#include "../check.h"

__global__ void collect(const int *cells, int *list, int *count) {
    if (cells[threadIdx.x] == 0) {
        int slot = atomicAdd(count, 1);
        if (slot < 32)
            list[slot] = threadIdx.x;
    }
}

int main() {
    int *cells, *list, *count;
    CHECK(cudaMalloc(&cells, 128 * sizeof(int)));
    CHECK(cudaMalloc(&list, 32 * sizeof(int)));
    CHECK(cudaMalloc(&count, sizeof(int)));
    CHECK(cudaMemset(cells, 0, 128 * sizeof(int)));
    CHECK(cudaMemset(count, 0, sizeof(int)));
    collect<<<1, 128>>>(cells, list, count);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(cells));
    CHECK(cudaFree(list));
    CHECK(cudaFree(count));
}
