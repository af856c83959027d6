#include "../check.h"

__global__ void fill(float *cells) {
    cells[threadIdx.x] = 1;
}

void fetch(float *to, float *cells) {
    fill<<<1, 32>>>(cells);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(to, cells, 128, cudaMemcpyDeviceToHost));
}

int main() {
}
