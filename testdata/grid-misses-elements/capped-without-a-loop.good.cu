// A grid with a cap needs a loop in its kernel.
#include "../check.h"

__global__ void fill(int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (; i < n; i += gridDim.x * blockDim.x) out[i] = 1;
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
    int count = atoi(getenv("COUNT") ? getenv("COUNT") : "3000");
    const int room = 4096;
    int *out;
    CHECK(cudaMallocManaged(&out, room * sizeof(int)));
    for (int i = 0; i < room; i++) out[i] = 0;
    fill<<<min((count + 255) / 256, 8), 256>>>(out_of_sight(out), count);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[count - 1] != 1;
}
