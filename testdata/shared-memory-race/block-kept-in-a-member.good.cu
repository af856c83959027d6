// The block is a member, which an unseen method may change. It had one warp when last known.
// run: no, the method is in another file
#include "../check.h"

__global__ void mirror(int *out) {
    __shared__ int tile[1024];
    tile[threadIdx.x] = out[threadIdx.x];
    __syncwarp();
    out[threadIdx.x] = tile[threadIdx.x ^ 1] + tile[0];
    __syncthreads();
}

struct Solver {
    dim3 block;
    void report();
    void run(int *out);
};

void Solver::run(int *out) {
    block = dim3(32);
    mirror<<<1, block>>>(out);
    report();
    mirror<<<1, block>>>(out);
    CHECK(cudaGetLastError());
}

int main() {}
