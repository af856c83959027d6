// The sums are atomic.
#include "../check.h"

__global__ void sum_columns(const int *in, int *out) {
    atomicAdd(out + threadIdx.x, in[blockIdx.y * 64 + threadIdx.x]);
}

int main() {
    int *in, *out;
    CHECK(cudaMallocManaged(&in, 4096 * sizeof(int)));
    CHECK(cudaMallocManaged(&out, 4096 * sizeof(int)));
    for (int i = 0; i < 4096; i++) in[i] = 1, out[i] = 0;
    sum_columns<<<dim3(1, atoi("64")), 64>>>(in, out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[0] != 64;
}
