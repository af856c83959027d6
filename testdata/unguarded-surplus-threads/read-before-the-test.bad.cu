// An input is read by every thread, and only the result waits for the test.
#include "../check.h"

__global__ void sum(const int *in, int *total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(total, in[i]); // expect: unguarded-surplus-threads
    if (i < n) atomicAdd(total + 1, 1);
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
    out[count] = 1;
    sum<<<(count + 255) / 256, 256>>>(out_of_sight(out), out + room - 2, count);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[room - 2] != 0;
}
