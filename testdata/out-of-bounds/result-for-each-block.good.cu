// The buffer has a result for each block.
// run: no, its callers are in another file
#include "../check.h"

__global__ void mark(int *marks) {
    if (threadIdx.x == 0)
        marks[blockIdx.x] = 1;
}

void run(unsigned count) {
    int *marks;
    CHECK(cudaMalloc(&marks, count / 256 * sizeof(int)));
    mark<<<count / 256, 256>>>(marks);
    CHECK(cudaGetLastError());
    CHECK(cudaFree(marks));
}

int main() {
}
