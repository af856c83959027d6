// A loop under a capped grid must stop before the count too.
#include "../check.h"

__global__ void fill(int *out, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i <= n; i += gridDim.x * blockDim.x)
        out[i] = 1; // expect: unguarded-surplus-threads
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
    int count = atoi(getenv("COUNT") ? getenv("COUNT") : "1001");
    const int room = 4096;
    int *out;
    CHECK(cudaMallocManaged(&out, room * sizeof(int)));
    for (int i = 0; i < room; i++) out[i] = 0;
    fill<<<min((count + 255) / 256, 1024), 256>>>(out_of_sight(out), count);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[count] != 0;
}
