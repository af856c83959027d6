// One axis holds the tiles of two dimensions, and the kernel cuts its last tile short.
#include "../check.h"

__global__ void fill(int *out, int width, int height) {
    int columns = (width + 31) / 32;
    int x = blockIdx.x % columns * 32 + threadIdx.x, top = blockIdx.x / columns * 8;
    int rows = min(8, height - top);
    for (int row = 0; x < width && row < rows; row++) out[(top + row) * width + x] = 1;
}

int main() {
    int width = atoi(getenv("WIDTH") ? getenv("WIDTH") : "41");
    int height = atoi(getenv("HEIGHT") ? getenv("HEIGHT") : "43");
    int *out;
    CHECK(cudaMallocManaged(&out, sizeof(int) * width * height));
    CHECK(cudaMemset(out, 0, sizeof(int) * width * height));
    fill<<<(width + 31) / 32 * ((height + 7) / 8), 32>>>(out, width, height);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[width * height - 1] != 1;
}
