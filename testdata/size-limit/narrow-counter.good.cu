// The count has 64 bits.
// options: --extend-select scale
// run: no, the caller is in another file
#include "../check.h"

__global__ void clear(char *cells, long long count) {
    long long i = blockIdx.x * blockDim.x + threadIdx.x;
    for (; i < count; i += gridDim.x * blockDim.x) cells[i] = 0;
}

void run(char *cells, long long count) {
    clear<<<1024, 256>>>(cells, count);
    CHECK(cudaGetLastError());
}

int main() {}
