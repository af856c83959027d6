// The input has a spare element, and the output is whole.
#include "../check.h"

__global__ void shift(const float *input, float *output) {
    int index = blockIdx.x * 64 + threadIdx.x;
    float next = input[index + 1];
    output[index] = next;
}

int main() {
    float *input, *output;
    CHECK(cudaMalloc(&input, 513 * sizeof(float)));
    CHECK(cudaMalloc(&output, 512 * sizeof(float)));
    CHECK(cudaMemset(input, 0, 513 * sizeof(float)));
    shift<<<8, 64>>>(input, output);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(input));
    CHECK(cudaFree(output));
}
