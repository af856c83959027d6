// One kernel expects the unseen function to round up, so the other must expect it too.
// run: no, the function is in another file
#include "../check.h"

dim3 grid_for(size_t count);

__global__ void clear(int *out, int n) {
    int i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 0;
}

__global__ void fill(int *out, int n) {
    int i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
    out[i] = 1; // expect: unguarded-surplus-threads
}

void clear_all(int *out, int n) {
    clear<<<grid_for(n), 512>>>(out, n);
    CHECK(cudaGetLastError());
}

void fill_all(int *out, int n) {
    fill<<<grid_for(n), 512>>>(out, n);
    CHECK(cudaGetLastError());
}

int main() {}
