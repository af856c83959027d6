// Whole numbers may be the offsets of n rows, of which there are n + 1.
#include "../check.h"

__global__ void fill(int *cells, int n) {
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i < n) cells[i] = 1;
}

__global__ void increase(int *cells, int n) {
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i <= n) cells[i] += 1;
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
    int n = atoi("1001");
    int *room;
    CHECK(cudaMallocManaged(&room, 4096 * sizeof(int)));
    for (int i = 0; i < 4096; i++) room[i] = 0;
    int *cells = out_of_sight(room);
    fill<<<n / 256 + 1, 256>>>(cells, n);
    increase<<<n / 256 + 1, 256>>>(cells, n);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return room[n] != 1;
}
