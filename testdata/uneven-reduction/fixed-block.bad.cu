// Three warps come down to three slots. The first thread may take in the odd one.
#include "../check.h"

__global__ void total(int *out) {
    __shared__ int part[96];
    int t = threadIdx.x;
    part[t] = 1;
    __syncthreads();
    for (int width = 96; width > 1; width /= 2) {
        if (t < width / 2) part[t] += part[t + width / 2]; // expect: uneven-reduction
        __syncthreads();
    }
    if (t == 0) *out = part[0];
}

int main() {
    int *out;
    CHECK(cudaMallocManaged(&out, sizeof(int)));
    total<<<1, 96>>>(out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return *out != 96;
}
