// The kernel tests its index.
#include "../check.h"

#include <cstdlib>

__global__ void fill(float *cells, unsigned count) {
    unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        cells[index] = 1;
}

int main(int argc, char **argv) {
    unsigned rows = argc > 1 ? atoi(argv[1]) : 100;
    unsigned columns = argc > 2 ? atoi(argv[2]) : 7;
    float *cells;
    CHECK(cudaMalloc(&cells, rows * columns * sizeof(float)));
    fill<<<(rows * columns + 63) / 64, 64>>>(cells, rows * columns);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(cells));
}
