// The pointer is used as the first copy says it must be.
// heuristic: copy-shows-space
#include "../check.h"
#include <map>

int main() {
    std::map<double, float *> buffers;
    CHECK(cudaMalloc(&buffers[0], sizeof(float)));
    float *cell = buffers[0];
    float one = 1, fetched = 0;
    CHECK(cudaMemcpy(cell, &one, sizeof one, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(&fetched, cell, sizeof one, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(cell));
    return fetched == 1 ? 0 : 1;
}
