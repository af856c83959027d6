// The other threads read the count too, but never use it, so this is only a warning.
// run: no, the value is not used
#include "../check.h"

__global__ void append(const int *in, int *out) {
    int count = out[0];
    if (threadIdx.x == 0) {
        out[1 + count] = in[0];
        out[0]++; // expect: global-memory-race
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
