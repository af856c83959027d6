// Each block works out in floating point how many elements are left for it.
#include "../check.h"

__global__ void by_minimum(const float *in, float *out, int count) {
    int first = blockIdx.x * 64;
    int left = fminf(count - first, 64);
    if (threadIdx.x < left)
        out[first + threadIdx.x] = in[first + threadIdx.x];
}

__global__ void by_share(const float *in, float *out, int count) {
    int first = blockIdx.x * 64;
    int left = 64 * __saturatef((count - first) / 64.0f);
    if (threadIdx.x < left)
        out[first + threadIdx.x] = in[first + threadIdx.x];
}

void copy(const float *in, float *out, int count) {
    by_minimum<<<(count + 63) / 64, 64>>>(in, out, count);
    by_share<<<(count + 63) / 64, 64>>>(in, out, count);
    CHECK(cudaGetLastError());
}

int main() {}
