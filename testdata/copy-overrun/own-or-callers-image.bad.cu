// The image that stands in for the caller's is smaller than the fill.
// run: no, its callers are in another file
#include "../check.h"

void clear(float *given, int slices) {
    float *image = given;
    if (slices < 127)
        CHECK(cudaMalloc(&image, 2048 * sizeof(float)));
    CHECK(cudaMemset(image, 0, 4096 * sizeof(float))); // expect: copy-overrun
    if (slices < 127)
        CHECK(cudaFree(image));
}

int main() {
}
