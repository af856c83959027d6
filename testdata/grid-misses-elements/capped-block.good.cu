// The cap says that a row may be longer than a block.
#include "../check.h"

__global__ void fill(int *out, int width) {
    for (int x = threadIdx.x; x < width; x += blockDim.x) out[blockIdx.x * width + x] = 1;
}

int main() {
    int width = atoi("2048");
    int *out;
    CHECK(cudaMallocManaged(&out, 2 * width * sizeof(int)));
    for (int i = 0; i < 2 * width; i++) out[i] = 0;
    fill<<<2, width < 1024 ? width : 1024>>>(out, width);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[width - 1] != 1;
}
