// The kernel's own tests say how far it gets, whoever makes the grid.
// options: --extend-select scale
// gap: the block comes from a loop
// run: no, the caller is in another file
#include "../check.h"

__global__ void clear(float *cells, int rows, int columns) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < columns && y < rows) cells[(size_t)y * columns + x] = 0;
}

__global__ void number(float *cells, int rows, int columns) {
    for (int y = blockIdx.x; y < rows; y += gridDim.x)
        for (int x = threadIdx.x; x < columns; x += blockDim.x)
            cells[(size_t)y * columns + x] = x;
}

void run_clear(dim3 grid, dim3 block, float *cells, int rows, int columns) {
    clear<<<grid, block>>>(cells, rows, columns);
    CHECK(cudaGetLastError());
}

void run_number(int (*blocks_for)(int), float *cells, int rows, int columns) {
    int threads = 32;
    while (threads < columns && threads < 1024) threads *= 2;
    number<<<blocks_for(rows), threads>>>(cells, rows, columns);
    CHECK(cudaGetLastError());
}

int main() {}
