// Each thread takes a pair, so a short row ends inside a warp.
// run: no, the caller is in another file
#include "../check.h"

__global__ void total(const float2 *in, float *out, int pairs) {
    float sum = 0;
    for (int i = threadIdx.x; i < pairs; i += blockDim.x) sum += in[i].x + in[i].y;
    for (int lane = 16; lane > 0; lane /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, lane);
    if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}

void run(const float2 *in, float *out, int n) {
    int threads = (n / 2 + 31) / 32 * 32;
    total<<<1, threads < 1024 ? threads : 1024>>>(in, out, n / 2);
    CHECK(cudaGetLastError());
}

int main() {}
