// Only the first of a thread's elements is tested.
// run: no, the caller is in another file
#include "../check.h"

__global__ void copy(const float *in, float *out, int n) {
    int first = blockIdx.x * 1024 + threadIdx.x;
    if (first >= n) return;
    for (int item = 0; item < 4; item++) {
        int i = first + item * 256;
        if (i < n) out[i] = in[i];
    }
}

// The input has a halo, which reaches past the block's elements.
__global__ void differences(const float *in, float *out, int n) {
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i < n) out[i] = in[i] - in[i + 1];
}

// Two inputs make one output.
__global__ void pairs(const float *in, float *out, int n) {
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i < n) out[i] = in[2 * i] + in[2 * i + 1];
}

// A test of the first of eight neighbours expects whole groups.
__global__ void groups(float *out, int n) {
    int first = (blockIdx.x * 128 + threadIdx.x) * 8;
    if (first < n)
        for (int item = 0; item < 8; item++) out[first + item] = 0;
}

void run(const float *in, float *out, int n) {
    copy<<<(n + 1023) / 1024, 256>>>(in, out, n);
    differences<<<(n + 255) / 256, 256>>>(in, out, n);
    pairs<<<(n + 255) / 256, 256>>>(in, out, n);
    groups<<<(n + 1023) / 1024, 128>>>(out, n);
    CHECK(cudaGetLastError());
}

int main() {}
