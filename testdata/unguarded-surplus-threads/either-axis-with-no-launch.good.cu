// The coordinates are split off one index, and all but the last are always inside.
// run: no, the launch is in another file
#include "../check.h"

__global__ void fill(int *out, int width, int height) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int x = i % width, y = i / width;
    if (x >= width || y >= height) return;
    out[i] = 1;
}

// Here the tests pick two borders.
__global__ void clear_border(int *out, int width, int left, int top) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < left || y < top) out[y * width + x] = 0;
}

int main() {}
