// The product overflows, although each block's share is small.
// options: --extend-select scale
#include "../check.h"

__global__ void count_cells(int *seen, int count) {
    int block = blockIdx.x;
    int begin = (long long)block * count / 1024;
    int end = (block + 1) * count / 1024; // expect: size-limit
    if (threadIdx.x == 0 && begin < end) atomicAdd(seen, end - begin);
}

int main() {
    int count = atoi("2097152");
    int *seen;
    CHECK(cudaMallocManaged(&seen, sizeof(int)));
    *seen = 0;
    count_cells<<<1024, 32>>>(seen, count);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return *seen != count;
}
