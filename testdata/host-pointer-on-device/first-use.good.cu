#include "../check.h"

float *scratch;

__global__ void fill(float *cells) {
    cells[threadIdx.x] = 1;
}

void reserve() {
    CHECK(cudaMalloc(&scratch, 32 * sizeof(float)));
}

void step(bool is_first) {
    if (is_first)
        reserve();
    fill<<<1, 32>>>(scratch);
    CHECK(cudaGetLastError());
}

int main() {
}
