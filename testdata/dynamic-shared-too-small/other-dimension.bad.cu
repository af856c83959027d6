// Shared memory holds a row, and is sized by the number of rows.
#include "../check.h"

__global__ void reverse_rows(float *cells, int columns) {
    extern __shared__ float row[];
    float *own = cells + blockIdx.x * columns;
    for (int i = threadIdx.x; i < columns; i += 64) row[i] = i; // expect: dynamic-shared-too-small
    __syncthreads();
    for (int i = threadIdx.x; i < columns; i += 64) own[i] = row[columns - 1 - i];
}

int main() {
    int rows = atoi("8");
    int columns = atoi("4000");
    float *cells;
    CHECK(cudaMalloc(&cells, sizeof(float) * rows * columns));
    reverse_rows<<<rows, 64, rows * sizeof(float)>>>(cells, columns);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(cells));
}
