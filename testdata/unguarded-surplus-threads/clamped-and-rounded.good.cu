// Neighbours that are clamped to the image, and rows whose length is rounded up by a remainder.
#include "../check.h"

#define BLOCKS(count) ((count) / 64 + ((count) % 64 > 0))

__global__ void blur(const float *in, float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int above = max(0, y - 1), right = min(width - 1, x + 1);
    out[y * width + x] = in[above * width + x] + in[above * width + right];
}

__global__ void pair_up(int *masks, int count) {
    int row = blockIdx.y * 64 + threadIdx.x;
    if (row < count)
        masks[row * BLOCKS(count) + blockIdx.x] = 1;
}

void run(const float *in, float *out, int *masks, int width, int height) {
    blur<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(in, out, width, height);
    pair_up<<<dim3(BLOCKS(width), BLOCKS(width)), 64>>>(masks, width);
    CHECK(cudaGetLastError());
}

int main() {}
