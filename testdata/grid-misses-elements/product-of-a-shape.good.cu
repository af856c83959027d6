// The count is multiplied up in a loop, and the kernel tests a coordinate.
#include "../check.h"

__global__ void fill(int *out, int columns, int rows) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i / columns < rows) out[i] = 1;
}

static int extent(int axis) { return atoi(getenv("SIDE") ? getenv("SIDE") : axis ? "7" : "11"); }

// Stands for a caller in another file, whose buffer has no size that can be seen.
static int *out_of_sight(int *buffer) {
    char text[32];
    void *same;
    snprintf(text, sizeof text, "%p", (void *)buffer);
    if (sscanf(text, "%p", &same) != 1) exit(2);
    return (int *)same;
}

int main() {
    int rank = atoi(getenv("RANK") ? getenv("RANK") : "2");
    int columns = atoi(getenv("COLUMNS") ? getenv("COLUMNS") : "13");
    int rows = 1;
    for (int axis = 0; axis < rank; axis++) rows *= extent(axis);
    const int room = 4096;
    int *out;
    CHECK(cudaMallocManaged(&out, room * sizeof(int)));
    for (int i = 0; i < room; i++) out[i] = 0;
    fill<<<(rows * columns + 255) / 256, 256>>>(out_of_sight(out), columns, rows);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[rows * columns - 1] != 1;
}
