// Each point adds to the cell that it falls into, and to the next.
#include "../check.h"

__global__ void deposit(const int *points, int *cells, int width) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    int cell = points[2 * index] / 8 * width + points[2 * index + 1] / 8;
    cells[cell] += 1; // expect: non-atomic-scatter
    cells[cell + 1] += 1;
}

int main() {
    int *in, *out;
    CHECK(cudaMallocManaged(&in, 4096 * sizeof(int)));
    CHECK(cudaMallocManaged(&out, 4096 * sizeof(int)));
    for (int i = 0; i < 4096; i++) in[i] = 1, out[i] = 0;
    deposit<<<8, 256>>>(in, out, atoi("32"));
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[0] != 2048;
}
