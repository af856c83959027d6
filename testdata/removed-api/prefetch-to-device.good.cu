// The location names the device.
#include "../check.h"

int main() {
    float *cells;
    CHECK(cudaMallocManaged(&cells, 256));
    CHECK(cudaMemPrefetchAsync(cells, 256, {cudaMemLocationTypeDevice, 0}, 0));
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(cells));
}
