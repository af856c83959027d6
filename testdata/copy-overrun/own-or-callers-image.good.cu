// The image that stands in for the caller's is as large as the fill.
// run: no, its callers are in another file
#include "../check.h"

void clear(float *given, int slices) {
    float *image = given;
    if (slices < 127)
        CHECK(cudaMalloc(&image, 4096 * sizeof(float)));
    CHECK(cudaMemset(image, 0, 4096 * sizeof(float)));
    if (slices < 127)
        CHECK(cudaFree(image));
}

int main() {
}
