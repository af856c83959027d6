#include "../check.h"

__global__ void smooth(const float *from, float *to) {
    int i = threadIdx.x;
    if (i > 0 && i < 31)
        to[i] = from[i - 1] + from[i + 1];
}

int main() {
    float *from, *to, result[32];
    CHECK(cudaMalloc(&from, sizeof result));
    CHECK(cudaMalloc(&to, sizeof result));
    CHECK(cudaMemset(from, 0, sizeof result));
    CHECK(cudaMemset(to, 0, sizeof result));
    smooth<<<1, 32>>>(from, to);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(result, to, 128, cudaMemcpyDefault));
    CHECK(cudaFree(from));
    CHECK(cudaFree(to));
}
