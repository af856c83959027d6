// The block is rounded up to whole warps, so it may be longer than its row.
// run: no, the caller is in another file
#include "../check.h"

__global__ void number(int *out, int width) {
    if (threadIdx.x < width) out[blockIdx.x * width + threadIdx.x] = threadIdx.x;
}

// These rows are as long as the block.
__global__ void number_padded(int *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x; }

void run(int *out, int *padded, int rows, int width) {
    number<<<rows, (width + 31) / 32 * 32>>>(out, width);
    number_padded<<<rows, (width + 31) / 32 * 32>>>(padded);
    CHECK(cudaGetLastError());
}

int main() {}
