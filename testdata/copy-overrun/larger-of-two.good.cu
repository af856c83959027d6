// The scratch buffer is made for two planes of the larger count.
// run: no, its callers are in another file
#include "../check.h"

#include <algorithm>

void stage(const float *planes, size_t input_count, size_t output_count) {
    float *scratch;
    CHECK(cudaMalloc(&scratch, 2 * std::max(input_count, output_count) * sizeof(float)));
    size_t bytes = 2 * input_count * sizeof(float);
    CHECK(cudaMemcpy(scratch, planes, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaFree(scratch));
}

int main() {
}
