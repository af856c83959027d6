// CUDA 13 keeps the name, and takes a location in place of the device's number.
#include "../check.h"

int main() {
    float *cells;
    CHECK(cudaMallocManaged(&cells, 256));
    CHECK(cudaMemPrefetchAsync(cells, 256, 0)); // expect: removed-api
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(cells));
}
