// The assembly is a barrier for all the threads that use the tile.
// run: no, a wrong count of threads could hang it
#include "../check.h"

__global__ void work(const int *in, int *out) {
    __shared__ int tile[64];
    int t = threadIdx.x;
    tile[t] = in[t];
    asm volatile("bar.sync 1, 64;");
    float scale;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(scale) : "f"(t + 1.0f));
    out[t] = tile[63 - t] * scale;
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
