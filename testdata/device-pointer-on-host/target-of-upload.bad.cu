// The map is not followed, but the copy says that its pointer is a device pointer.
// heuristic: copy-shows-space
#include "../check.h"
#include <map>

int main() {
    std::map<double, float *> buffers;
    CHECK(cudaMalloc(&buffers[0], sizeof(float)));
    float *cell = buffers[0];
    float one = 1, fetched = 0;
    CHECK(cudaMemcpy(cell, &one, sizeof one, cudaMemcpyHostToDevice));
    fetched = *cell; // expect: device-pointer-on-host
    CHECK(cudaFree(cell));
    return fetched == 1 ? 0 : 1;
}
