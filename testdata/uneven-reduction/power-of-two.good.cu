// One caller checks its count, one doubles its block, and one leaves the block to its own caller.
// gap: one block comes from a loop
// run: no, the caller is in another file
#include "../check.h"

__global__ void total(const int *in, int *out) {
    __shared__ int part[1024];
    int t = threadIdx.x;
    part[t] = in[t];
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) part[t] += part[t + half];
        __syncthreads();
    }
    if (t == 0) *out = part[0];
}

void checked(const int *in, int *out, int count) {
    if (count & (count - 1)) return;
    total<<<1, count < 1024 ? count : 1024>>>(in, out);
    CHECK(cudaGetLastError());
}

void doubled(const int *in, int *out, int count) {
    int threads = 32;
    while (threads < count) threads *= 2;
    total<<<1, threads < 1024 ? threads : 1024>>>(in, out);
    CHECK(cudaGetLastError());
}

void given(const int *in, int *out, int threads) {
    total<<<1, threads>>>(in, out);
    CHECK(cudaGetLastError());
}

int main() {}
