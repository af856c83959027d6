// The block follows the count, which need not be a power of two.
#include "../check.h"

__global__ void total(const int *in, int *out) {
    __shared__ int part[1024];
    int t = threadIdx.x;
    part[t] = in[t];
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) part[t] += part[t + half]; // expect: uneven-reduction
        __syncthreads();
    }
    if (t == 0) *out = part[0];
}

int main() {
    int count = atoi("96");
    int *in, *out;
    CHECK(cudaMallocManaged(&in, count * sizeof(int)));
    CHECK(cudaMallocManaged(&out, sizeof(int)));
    for (int i = 0; i < count; i++) in[i] = 1;
    total<<<1, count < 1024 ? count : 1024>>>(in, out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return *out != count;
}
