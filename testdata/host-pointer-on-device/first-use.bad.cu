// Two functions allocate the scratch buffer on first use, and one of them does so on the host.
// run: no, its callers are in another file
#include "../check.h"

float *scratch;

__global__ void fill(float *cells) {
    cells[threadIdx.x] = 1; // expect: host-pointer-on-device
}

void reserve() {
    CHECK(cudaMalloc(&scratch, 32 * sizeof(float)));
}

void step(bool is_first) {
    if (is_first)
        scratch = (float *)malloc(32 * sizeof(float));
    fill<<<1, 32>>>(scratch);
    CHECK(cudaGetLastError());
}

int main() {
}
