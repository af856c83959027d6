// The test of the column is wider than a row. No grid could make up for that, and none needs to.
#include "../check.h"

__global__ void clear_halo(float *cells, int width, int depth) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    int row = index / (width + 4), column = index % (width + 4);
    if (column <= width + 1 + depth && row < depth)
        cells[index] = 0;
}

void clear(float *cells, int width, int depth) {
    clear_halo<<<(width + 4 + 255) / 256 * depth, 256>>>(cells, width, depth);
    CHECK(cudaGetLastError());
}

int main() {}
