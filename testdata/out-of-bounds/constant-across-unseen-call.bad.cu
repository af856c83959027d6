// The count in constant memory is larger than the buffer, and no other file can change it.
// run: no, it calls a function of another file
#include "../check.h"

__constant__ int count;

__global__ void fill(float *cells) {
    if (threadIdx.x < count)
        cells[threadIdx.x] = 1; // expect: out-of-bounds
}

void report_progress();

int main() {
    float *cells;
    CHECK(cudaMalloc(&cells, 32 * sizeof(float)));
    int value = 64;
    CHECK(cudaMemcpyToSymbol(count, &value, sizeof value));
    report_progress();
    fill<<<1, 128>>>(cells);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(cells));
}
