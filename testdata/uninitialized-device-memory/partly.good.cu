#include "../check.h"

__global__ void find_negative(const int *cells, int *found) {
    if (cells[threadIdx.x] < 0)
        *found = 1;
}

__global__ void extend(int *cells) {
    int first = cells[0];
    cells[1 + threadIdx.x] = first;
}

__global__ void twice(int *cells) {
    cells[threadIdx.x] *= 2;
}

int main() {
    int *cells, *copy, *spare, *found, answer;
    CHECK(cudaMalloc(&cells, 33 * sizeof(int)));
    CHECK(cudaMalloc(&copy, 32 * sizeof(int)));
    CHECK(cudaMalloc(&spare, 32 * sizeof(int)));
    CHECK(cudaMalloc(&found, sizeof(int)));
    CHECK(cudaMemset(cells, 0, sizeof(int)));
    CHECK(cudaMemset(spare, 0, 32 * sizeof(int)));
    CHECK(cudaMemset(found, 0, sizeof(int)));
    extend<<<1, 32>>>(cells);
    CHECK(cudaMemcpy(copy, spare, 32 * sizeof(int), cudaMemcpyDeviceToDevice));
    twice<<<1, 32>>>(copy);
    CHECK(cudaMemset(cells, 0, 33 * sizeof(int)));
    find_negative<<<1, 32>>>(cells, found);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&answer, found, 4, cudaMemcpyDefault));
    CHECK(cudaFree(cells));
    CHECK(cudaFree(copy));
    CHECK(cudaFree(spare));
    CHECK(cudaFree(found));
}
