// A column of scratch is as long as the pitch, which is at least the number of rows.
#include "../check.h"

__global__ void first_column(float *column, const float *matrix, int n, int pitch) {
    for (int i = threadIdx.x; i < n; i += 64) {
        float sum = 0;
        for (int j = 0; j < n; j++) sum += matrix[j * pitch + i];
        column[i] = sum;
    }
}

int main() {
    int n = atoi("100");
    int pitch = atoi("128");
    float *column, *matrix;
    CHECK(cudaMalloc(&column, pitch * sizeof(float)));
    CHECK(cudaMalloc(&matrix, atoi("51200")));
    CHECK(cudaMemset(matrix, 0, atoi("51200")));
    first_column<<<1, 64>>>(column, matrix, n, pitch);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(column));
    CHECK(cudaFree(matrix));
}
