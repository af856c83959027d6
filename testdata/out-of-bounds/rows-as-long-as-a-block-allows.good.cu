// The index has the constant 64 for the length of a row, which is the most that this block can have.
// run: no, its callers are in another file
#include "../check.h"

__global__ void mark(float *marks) {
    if (threadIdx.x == 0 && threadIdx.y == 0)
        marks[blockIdx.x + 64 * blockIdx.y] = 1;
}

void run(int rings, int crystals) {
    float *marks;
    CHECK(cudaMalloc(&marks, rings * crystals * sizeof(float)));
    mark<<<dim3(rings, crystals), dim3(rings, 16)>>>(marks);
    CHECK(cudaGetLastError());
    CHECK(cudaFree(marks));
}

int main() {
}
