// Thrust takes raw pointers for host memory.
// run: no, the copy is undefined and may work
#include "../check.h"

#include <thrust/device_vector.h>

int main() {
    float *cells;
    CHECK(cudaMalloc(&cells, 32 * sizeof(float)));
    CHECK(cudaMemset(cells, 0, 32 * sizeof(float)));
    auto first = cells;
    thrust::device_vector<float> copy(first, first + 32); // expect: device-pointer-on-host
    CHECK(cudaFree(cells));
}
