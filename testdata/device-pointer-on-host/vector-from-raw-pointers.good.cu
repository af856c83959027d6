// The pointers say that they are on the device.
#include "../check.h"

#include <thrust/device_vector.h>

int main() {
    float *cells;
    CHECK(cudaMalloc(&cells, 32 * sizeof(float)));
    CHECK(cudaMemset(cells, 0, 32 * sizeof(float)));
    auto first = thrust::device_pointer_cast(cells);
    thrust::device_vector<float> copy(first, first + 32);
    CHECK(cudaFree(cells));
}
