// The grid numbers the tiles of an image along x alone, and each coordinate needs its test.
#include "../check.h"

__global__ void fill(int *out, int width, int height, int pitch) {
    int across = (width + 15) / 16;
    int x = blockIdx.x % across * 16 + threadIdx.x, y = blockIdx.x / across * 16 + threadIdx.y;
    if (x >= width || y >= height) return;
    out[y * pitch + x] = 1;
}

// Stands for a caller in another file, whose buffer has no size that can be seen.
static int *out_of_sight(int *buffer) {
    char text[32];
    void *same;
    snprintf(text, sizeof text, "%p", (void *)buffer);
    if (sscanf(text, "%p", &same) != 1) exit(2);
    return (int *)same;
}

int main() {
    int width = atoi(getenv("WIDTH") ? getenv("WIDTH") : "40");
    int height = atoi(getenv("HEIGHT") ? getenv("HEIGHT") : "20");
    int pitch = atoi(getenv("PITCH") ? getenv("PITCH") : "64");
    const int room = 4096;
    int *out;
    CHECK(cudaMallocManaged(&out, room * sizeof(int)));
    for (int i = 0; i < room; i++) out[i] = 0;
    int tiles = ((width + 15) / 16) * ((height + 15) / 16);
    fill<<<tiles, dim3(16, 16)>>>(out_of_sight(out), width, height, pitch);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[width] != 0;
}
