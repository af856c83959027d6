// The loop over the rest says that rows may have any length, and then they do not start aligned.
#include "../check.h"

__global__ void sum_rows(const float *cells, float *sums, int columns) {
    const float *row = cells + blockIdx.x * columns;
    float sum = 0;
    for (int i = threadIdx.x; i < columns / 4; i += blockDim.x) {
        float4 part = reinterpret_cast<const float4 *>(row)[i]; // expect: misaligned-access
        sum += part.x + part.y + part.z + part.w;
    }
    for (int i = columns / 4 * 4 + threadIdx.x; i < columns; i += blockDim.x) sum += row[i];
    atomicAdd(sums + blockIdx.x, sum);
}

int main() {
    int columns = atoi(getenv("COLUMNS_IN_A_ROW") ? getenv("COLUMNS_IN_A_ROW") : "65");
    float *cells, *sums;
    CHECK(cudaMalloc(&cells, 8 * (columns + 3) * sizeof(float)));
    CHECK(cudaMemset(cells, 0, 8 * (columns + 3) * sizeof(float)));
    CHECK(cudaMalloc(&sums, 8 * sizeof(float)));
    CHECK(cudaMemset(sums, 0, 8 * sizeof(float)));
    sum_rows<<<8, 32>>>(cells, sums, columns);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(cells));
    CHECK(cudaFree(sums));
}
