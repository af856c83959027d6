// Only whole warps leave, and the other lanes past the end bring a neutral value.
#include "../check.h"

__global__ void smallest(int *out, int n) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index / 32 * 32 >= n) return;
    int least = index < n ? index + 7 : 1 << 30;
    for (int step = 16; step; step /= 2)
        least = min(least, __shfl_down_sync(0xffffffff, least, step));
    if (threadIdx.x % 32 == 0) atomicMin(out, least);
}

int main() {
    int n = atoi(getenv("COUNT") ? getenv("COUNT") : "1000");
    int *out, first;
    CHECK(cudaMalloc(&out, sizeof(int)));
    CHECK(cudaMemset(out, 0x7f, sizeof(int)));
    smallest<<<(n + 255) / 256, 256>>>(out, n);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(out));
    return first != 7;
}
