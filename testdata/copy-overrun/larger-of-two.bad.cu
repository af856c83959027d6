// The scratch buffer is made for the larger of two counts, but for one plane of it and not two.
// run: no, its callers are in another file
#include "../check.h"

#include <algorithm>

void stage(const float *planes, size_t input_count, size_t output_count) {
    float *scratch;
    CHECK(cudaMalloc(&scratch, std::max(input_count, output_count) * sizeof(float)));
    size_t bytes = 2 * input_count * sizeof(float);
    CHECK(cudaMemcpy(scratch, planes, bytes, cudaMemcpyHostToDevice)); // expect: copy-overrun
    CHECK(cudaFree(scratch));
}

int main() {
}
