#include "../check.h"

int release(cudaArray_t image) {
    CHECK(cudaFreeArray(image));
    return 0;
}

int main() {
    cudaArray_t image;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    CHECK(cudaMallocArray(&image, &format, 16, 16));
    unsigned long long word = (unsigned long long)image;
    asm volatile("" : "+r"(word));
    return release((cudaArray_t)word);
}
