// The image is fixed and square, and the block may come from the command line.
#include "../check.h"

__global__ void fill(int *out, int side) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < side && y < side) out[y * side + x] = 1;
}

int main(int argc, char **argv) {
    const int side = 64;
    dim3 block(16, argc > 1 ? atoi(argv[1]) : 12);
    const int room = 4096;
    int *out;
    CHECK(cudaMallocManaged(&out, room * sizeof(int)));
    for (int i = 0; i < room; i++) out[i] = 0;
    fill<<<dim3(side / 16, (side + block.y - 1) / block.y), block>>>(out, side);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[room - 1] != 1;
}
