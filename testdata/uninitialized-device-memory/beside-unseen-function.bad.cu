// The kernel calls a function of another file, which is not given the weights.
// run: no, the device function is in another file
// flags: -rdc=true
#include "../check.h"

__device__ void prepare(float *cells);

__global__ void weigh(float *cells, float *weights) {
    prepare(cells);
    cells[threadIdx.x] = weights[threadIdx.x]; // expect: uninitialized-device-memory
}

int main() {
    float *cells, *weights;
    CHECK(cudaMalloc(&cells, 32 * sizeof(float)));
    CHECK(cudaMalloc(&weights, 32 * sizeof(float)));
    weigh<<<1, 32>>>(cells, weights);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(cells));
    CHECK(cudaFree(weights));
}
