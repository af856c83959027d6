// One warp fills the tile and arrives at a named barrier, where the other waits.
// run: no, a wrong count of threads could hang it
#include "../check.h"

__global__ void work(const int *in, int *out) {
    __shared__ int tile[32];
    int t = threadIdx.x;
    if (t >= 32) {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        out[t] = tile[t - 32];
    } else {
        tile[t] = in[t];
        asm volatile("bar.arrive 1, 64;" ::: "memory");
    }
}

int main() {
    int *in, *out;
    CHECK(cudaMallocManaged(&in, 1024 * sizeof(int)));
    CHECK(cudaMallocManaged(&out, 4096 * sizeof(int)));
    for (int i = 0; i < 1024; i++) in[i] = i;
    CHECK(cudaMemset(out, 0, 4096 * sizeof(int)));
    work<<<1, 64>>>(in, out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
}
