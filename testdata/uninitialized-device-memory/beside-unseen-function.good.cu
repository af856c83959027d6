// The function of another file is given the weights, and may fill them.
// run: no, the device function is in another file
// flags: -rdc=true
// gap: that function has no body here
#include "../check.h"

__device__ void prepare(float *cells);

__global__ void weigh(float *cells, float *weights) {
    prepare(weights);
    cells[threadIdx.x] = weights[threadIdx.x];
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
