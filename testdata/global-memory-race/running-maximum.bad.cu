// Each thread offers its value to one cell.
// run: no, the caller is in another file
#include "../check.h"

__global__ void largest(const int *in, int *best, int n) {
    int mine = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += 256 * gridDim.x) mine = max(mine, in[i]);
    if (mine > *best) *best = mine; // expect: global-memory-race
}

// Here one thread does.
__global__ void raise_once(const int *in, int *best) {
    if (blockIdx.x == 0 && threadIdx.x == 0)
        if (in[0] > *best) *best = in[0];
}

void run(const int *in, int *best, int n) {
    largest<<<64, 256>>>(in, best, n);
    raise_once<<<64, 256>>>(in, best);
    CHECK(cudaGetLastError());
}

int main() {}
