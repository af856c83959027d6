// Each block of 256 threads writes a result, and the buffer has one for every 512.
// run: no, its callers are in another file
#include "../check.h"

__global__ void mark(int *marks) {
    if (threadIdx.x == 0)
        marks[blockIdx.x] = 1; // expect: out-of-bounds
}

void run(unsigned count) {
    int *marks;
    CHECK(cudaMalloc(&marks, count / 512 * sizeof(int)));
    mark<<<count / 256, 256>>>(marks);
    CHECK(cudaGetLastError());
    CHECK(cudaFree(marks));
}

int main() {
}
