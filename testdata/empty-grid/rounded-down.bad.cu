// The loop suits any grid that has a block.
// options: --extend-select scale
#include "../check.h"

__global__ void fill(int *cells, int count) {
    for (int i = blockIdx.x * 256 + threadIdx.x; i < count; i += gridDim.x * 256) cells[i] = 1;
}

int main() {
    int count = atoi("1");
    if (count < 1 || count > 1000000) return 0;
    int *cells;
    CHECK(cudaMalloc(&cells, count * sizeof(int)));
    fill<<<count / 256, 256>>>(cells, count); // expect: empty-grid
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(cells));
}
