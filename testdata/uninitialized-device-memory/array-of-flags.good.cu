// The second kernel reads only the flags that the same data raised.
#include "../check.h"

__global__ void raise_flags(const int *cells, int *flags) {
    if (cells[threadIdx.x] > 0)
        flags[threadIdx.x] = 1;
}

__global__ void add_flags(int *cells, const int *flags) {
    if (cells[threadIdx.x] > 0)
        cells[threadIdx.x] += flags[threadIdx.x];
}

int main() {
    int *cells, *flags;
    CHECK(cudaMalloc(&cells, 32 * sizeof(int)));
    CHECK(cudaMalloc(&flags, 32 * sizeof(int)));
    CHECK(cudaMemset(cells, 0, 32 * sizeof(int)));
    raise_flags<<<1, 32>>>(cells, flags);
    add_flags<<<1, 32>>>(cells, flags);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(cells));
    CHECK(cudaFree(flags));
}
