// Only the first thread reads the count.
#include "../check.h"

__global__ void append(const int *in, int *out) {
    if (threadIdx.x == 0) {
        int count = out[0];
        out[1 + count] = in[0];
        out[0]++;
    }
}

int main() {
    int *in, *out;
    CHECK(cudaMallocManaged(&in, 4096 * sizeof(int)));
    CHECK(cudaMallocManaged(&out, 4096 * sizeof(int)));
    for (int i = 0; i < 4096; i++) in[i] = 1, out[i] = 0;
    append<<<1, 64>>>(in, out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[0] != 1;
}
