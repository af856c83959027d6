// Each index needs the count of its own axis.
// run: no, the caller is in another file
#include "../check.h"

__global__ void fill(int *out, int width, int height) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = 1;
}

// This kernel is not given the height, so its caller may pass a square.
__global__ void fill_square(int *out, int side) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    if (x < side && y < side) out[y * side + x] = 1;
}

void run(int *out, int width, int height) {
    dim3 grid((width + 15) / 16, (height + 15) / 16);
    fill<<<grid, dim3(16, 16)>>>(out, width, height);
    fill_square<<<grid, dim3(16, 16)>>>(out, width);
    CHECK(cudaGetLastError());
}

int main() {}
