// The memory is sized for the rows, and holds rows * columns values.
#include "../check.h"

__global__ void stage(int *out, int rows, int columns) {
    extern __shared__ int table[];
    for (int i = threadIdx.x; i < rows * columns; i += blockDim.x) table[i] = i; // expect: dynamic-shared-too-small
    __syncthreads();
    out[threadIdx.x] = table[0];
}

int main() {
    int rows = atoi(getenv("ROWS") ? getenv("ROWS") : "64");
    int columns = atoi(getenv("COLUMNS") ? getenv("COLUMNS") : "128");
    const int room = 4096;
    int *out;
    CHECK(cudaMallocManaged(&out, room * sizeof(int)));
    for (int i = 0; i < room; i++) out[i] = 0;
    stage<<<1, 256, rows * sizeof(int)>>>(out, rows, columns);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[0] != 0;
}
