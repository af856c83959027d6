// The staging buffer goes into an array without having been filled.
// run: no, compute-sanitizer does not follow copies into arrays
#include "../check.h"

int main() {
    float *staged;
    CHECK(cudaMalloc(&staged, 32 * sizeof(float)));
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    CHECK(cudaMallocArray(&array, &format, 32, 1));
    CHECK(cudaMemcpy2DToArray(array, 0, 0, staged, 128, 128, 1, cudaMemcpyDeviceToDevice)); // expect: uninitialized-device-memory
    CHECK(cudaFreeArray(array));
    CHECK(cudaFree(staged));
}
