// Nothing holds the width to the block's size.
// options: --extend-select scale
#include "../check.h"

__global__ void fill(int *out, int width) {
    for (int x = threadIdx.x; x < width; x += blockDim.x) out[x] = 1;
}

int main() {
    int width = atoi("257");
    int *out;
    CHECK(cudaMallocManaged(&out, width * sizeof(int)));
    for (int i = 0; i < width; i++) out[i] = 0;
    fill<<<1, 256>>>(out, width);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[width - 1] != 1;
}
