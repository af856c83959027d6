// The prefetch names the bytes that were allocated.
#include "../check.h"

int main() {
    const size_t count = 1 << 22;
    float *cells;
    CHECK(cudaMallocManaged(&cells, count * sizeof(float)));
    cudaMemLocation device = {cudaMemLocationTypeDevice, 0};
    CHECK(cudaMemPrefetchAsync(cells, count * sizeof(float), device, 0));
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(cells));
}
