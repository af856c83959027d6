// The staging buffer is filled before it goes into the array.
#include "../check.h"

int main() {
    float *staged;
    CHECK(cudaMalloc(&staged, 32 * sizeof(float)));
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    CHECK(cudaMallocArray(&array, &format, 32, 1));
    CHECK(cudaMemset(staged, 0, 32 * sizeof(float)));
    CHECK(cudaMemcpy2DToArray(array, 0, 0, staged, 128, 128, 1, cudaMemcpyDeviceToDevice));
    CHECK(cudaFreeArray(array));
    CHECK(cudaFree(staged));
}
