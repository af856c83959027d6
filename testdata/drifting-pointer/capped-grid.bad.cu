// Each thread has two elements.
#include "../check.h"

__global__ void fill(int *out, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        out += i; // expect: drifting-pointer
        *out = 1;
    }
}

int main() {
    int n = atoi("128");
    int blocks = (n + 31) / 32;
    int *out;
    CHECK(cudaMallocManaged(&out, 2 * n * sizeof(int)));
    for (int i = 0; i < n; i++) out[i] = 0;
    fill<<<blocks < 2 ? blocks : 2, 32>>>(out, n);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[65] != 1;
}
