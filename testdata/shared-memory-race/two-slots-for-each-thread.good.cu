// Each thread reads only its own two slots. A second warp would overwrite the first one's.
// heuristic: slot-has-a-writer
#include "../check.h"

__global__ void work(const int *in, int *out) {
    __shared__ int cells[1024];
    int index = blockIdx.x * 64 + threadIdx.x;
    if (index < in[1000]) cells[threadIdx.x] = in[index];
    if (index < in[1000]) cells[threadIdx.x + 32] = in[index + 32];
    if (index < in[1000]) out[index] = cells[threadIdx.x] + cells[threadIdx.x + 32];
}

int main() {
    int *in, *out;
    CHECK(cudaMallocManaged(&in, 1024 * sizeof(int)));
    CHECK(cudaMallocManaged(&out, 1024 * sizeof(int)));
    for (int i = 0; i < 1024; i++) in[i] = i;
    work<<<1, atoi("32")>>>(in, out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
}
