// The prefetch names twice as many bytes as were allocated.
// run: no, it needs real managed memory
#include "../check.h"

int main() {
    const size_t count = 1 << 22;
    float *cells;
    CHECK(cudaMallocManaged(&cells, count * sizeof(float)));
    cudaMemLocation device = {cudaMemLocationTypeDevice, 0};
    CHECK(cudaMemPrefetchAsync(cells, 2 * count * sizeof(float), device, 0)); // expect: copy-overrun
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(cells));
}
