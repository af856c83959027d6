// A flag that no thread raises, a copy of unwritten memory, and a neighbour that is written later.
#include "../check.h"

__global__ void find_negative(const int *cells, int *found) {
    if (cells[threadIdx.x] < 0)
        *found = 1;
}

__global__ void extend(int *cells) {
    int first = cells[0]; // expect: uninitialized-device-memory
    cells[1 + threadIdx.x] = first;
}

__global__ void twice(int *cells) {
    cells[threadIdx.x] *= 2; // expect: uninitialized-device-memory
}

int main() {
    int *cells, *copy, *spare, *found, answer;
    CHECK(cudaMalloc(&cells, 33 * sizeof(int)));
    CHECK(cudaMalloc(&copy, 32 * sizeof(int)));
    CHECK(cudaMalloc(&spare, 32 * sizeof(int)));
    CHECK(cudaMalloc(&found, sizeof(int)));
    extend<<<1, 32>>>(cells);
    CHECK(cudaMemcpy(copy, spare, 32 * sizeof(int), cudaMemcpyDeviceToDevice)); // note: uninitialized-device-memory
    twice<<<1, 32>>>(copy);
    CHECK(cudaMemset(cells, 0, 33 * sizeof(int)));
    find_negative<<<1, 32>>>(cells, found);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&answer, found, 4, cudaMemcpyDefault)); // expect: uninitialized-device-memory
    CHECK(cudaFree(cells));
    CHECK(cudaFree(copy));
    CHECK(cudaFree(spare));
    CHECK(cudaFree(found));
}
