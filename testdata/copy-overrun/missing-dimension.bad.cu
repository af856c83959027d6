// The buffer holds one layer, and all of them are cleared.
#include "../check.h"

int main() {
    int width = atoi("64"), height = atoi("32"), depth = atoi("4");
    float *volume;
    CHECK(cudaMalloc(&volume, sizeof(float) * width * height));
    CHECK(cudaMemset(volume, 0, sizeof(float) * width * height * depth)); // expect: copy-overrun
    CHECK(cudaFree(volume));
}
