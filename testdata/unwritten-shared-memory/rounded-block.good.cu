// A short row has few warps, which fill only the first slots.
// run: no, the caller is in another file
#include "../check.h"

__global__ void total(const float *in, float *out, int n) {
    __shared__ float parts[32];
    int lane = threadIdx.x % 32;
    float sum = threadIdx.x < n ? in[threadIdx.x] : 0;
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
    if (lane == 0) parts[threadIdx.x / 32] = sum;
    __syncthreads();
    sum = lane < blockDim.x / 32 ? parts[lane] : 0;
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
    if (threadIdx.x == 0) *out = sum;
}

void run(const float *in, float *out, int n) {
    total<<<1, (n + 31) / 32 * 32>>>(in, out, n);
    CHECK(cudaGetLastError());
}

int main() {}
