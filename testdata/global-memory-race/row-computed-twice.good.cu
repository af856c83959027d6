// The blocks along x all compute their row's sum, and store the same number.
#include "../check.h"

__global__ void add_rows(const float *cells, float *sums, int columns) {
    float sum = 0;
    for (int column = 0; column < columns; column++)
        sum += cells[blockIdx.y * columns + column];
    sums[blockIdx.y] = sum;
}

int main() {
    float *cells, *sums;
    CHECK(cudaMalloc(&cells, 4 * 1000 * sizeof(float)));
    CHECK(cudaMalloc(&sums, 4 * sizeof(float)));
    CHECK(cudaMemset(cells, 0, 4 * 1000 * sizeof(float)));
    add_rows<<<dim3(2, 4), 32>>>(cells, sums, 1000);
    CHECK(cudaGetLastError());
    CHECK(cudaFree(cells));
    CHECK(cudaFree(sums));
}
