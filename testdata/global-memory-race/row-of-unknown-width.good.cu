// The sums are atomic.
#include "../check.h"

__global__ void sum_rows(const int *in, int *out, int count, int width) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count) atomicAdd(out + index / width, in[index]);
}

int main() {
    int *in, *out;
    CHECK(cudaMallocManaged(&in, 4096 * sizeof(int)));
    CHECK(cudaMallocManaged(&out, 4096 * sizeof(int)));
    for (int i = 0; i < 4096; i++) in[i] = 1, out[i] = 0;
    sum_rows<<<16, 256>>>(in, out, atoi("4096"), atoi("64"));
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[0] != 64;
}
