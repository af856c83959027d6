// The kernel multiplies the sizes to find where its elements end.
// options: --extend-select scale
#include "../check.h"

__global__ void count_cells(int *seen, int rows, int columns) {
    long long i = blockIdx.x * 256 + threadIdx.x;
    if (i < rows * columns) atomicAdd(seen, 1); // expect: size-limit
}

int main() {
    int rows = atoi("46341");
    int columns = atoi("46341");
    int *seen;
    CHECK(cudaMallocManaged(&seen, sizeof(int)));
    *seen = 0;
    count_cells<<<4, 256>>>(seen, rows, columns);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return *seen != 1024;
}
