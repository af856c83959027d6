// The workspace is fixed, and the grid is not.
// options: --extend-select scale
#include "../check.h"

__global__ void mark_blocks(int *marks, int count) {
    if (threadIdx.x == 0) marks[blockIdx.x] = count; // expect: buffer-limit
}

int main() {
    int count = atoi("262145");
    int *marks;
    CHECK(cudaMalloc(&marks, 1024 * sizeof(int)));
    mark_blocks<<<(count + 255) / 256, 256>>>(marks, count);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(marks));
}
