// A volume of several layers is refused.
#include "../check.h"

int main() {
    int width = atoi("64"), height = atoi("32"), depth = atoi("1");
    if (depth > 1) return 1;
    float *volume;
    CHECK(cudaMalloc(&volume, sizeof(float) * width * height));
    CHECK(cudaMemset(volume, 0, sizeof(float) * width * height * depth));
    CHECK(cudaFree(volume));
}
