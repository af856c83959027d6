// A thread takes eight elements, and a short row has fewer.
// options: --extend-select scale
#include "../check.h"

__global__ void fill(int *out, int width) {
    for (int x = threadIdx.x; x < width; x += blockDim.x) out[x] = 1;
}

int main() {
    int width = atoi("1");
    if (width < 1 || width > 8192) return 2;
    int *out;
    CHECK(cudaMalloc(&out, width * sizeof(int)));
    fill<<<1, (width + 7) / 8>>>(out, width);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(out));
}
