// Each tile has a cell of its own.
#include "../check.h"

__global__ void count_pixels(int *tiles, int width) {
    int x = blockIdx.x * 32 + threadIdx.x, columns = (width + 31) / 32;
    if (x < width) atomicAdd(&tiles[blockIdx.y * columns + blockIdx.x], 1);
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
    int width = atoi("100");
    int *tiles;
    CHECK(cudaMallocManaged(&tiles, 4096 * sizeof(int)));
    for (int i = 0; i < 4096; i++) tiles[i] = 0;
    count_pixels<<<dim3((width + 31) / 32, 2), 32>>>(out_of_sight(tiles), width);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return tiles[3] != 4;
}
