// A read past the last element and an output of half the size are two mistakes.
// run: no, the first fault ends the kernel and hides the other
#include "../check.h"

__global__ void shift(const float *input, float *output) {
    int index = blockIdx.x * 64 + threadIdx.x;
    float next = input[index + 1]; // expect: out-of-bounds
    output[index] = next; // expect: out-of-bounds
}

int main() {
    float *input, *output;
    CHECK(cudaMalloc(&input, 512 * sizeof(float)));
    CHECK(cudaMalloc(&output, 256 * sizeof(float)));
    CHECK(cudaMemset(input, 0, 512 * sizeof(float)));
    shift<<<8, 64>>>(input, output);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(input));
    CHECK(cudaFree(output));
}
