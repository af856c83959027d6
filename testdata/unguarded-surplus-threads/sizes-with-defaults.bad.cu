// The message names each input after its variable, although a default stands beside it.
#include "../check.h"

#include <cstdlib>

__global__ void fill(float *cells) {
    cells[blockIdx.x * blockDim.x + threadIdx.x] = 1; // expect: unguarded-surplus-threads
}

int main(int argc, char **argv) {
    unsigned rows = argc > 1 ? atoi(argv[1]) : 100;
    unsigned columns = argc > 2 ? atoi(argv[2]) : 7;
    float *cells;
    CHECK(cudaMalloc(&cells, rows * columns * sizeof(float)));
    fill<<<(rows * columns + 63) / 64, 64>>>(cells);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(cells));
}
