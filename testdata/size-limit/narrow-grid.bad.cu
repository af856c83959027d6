// The kernel counts in 64 bits, and the helper that makes its grid may not.
// options: --extend-select scale
// run: no, the caller is in another file
#include "../check.h"

static int blocks_for(int count) { return (count + 1023) / 1024; }

__global__ void clear(char *cells, size_t count) {
    size_t i = (size_t)blockIdx.x * 1024 + threadIdx.x;
    if (i < count) cells[i] = 0;
}

void run(char *cells, size_t count) {
    clear<<<blocks_for(count), 1024>>>(cells, count); // expect: size-limit
    CHECK(cudaGetLastError());
}

int main() {}
