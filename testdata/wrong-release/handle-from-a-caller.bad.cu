// The handle's origin is out of sight, and its type shows the fault.
#include "../check.h"

int release(cudaArray_t image) {
    CHECK(cudaFree(image)); // expect: wrong-release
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
