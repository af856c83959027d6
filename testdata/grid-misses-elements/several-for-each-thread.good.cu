// Each thread takes eight elements in a loop, and the count is a multiple of 64 but not of 1024.
#include "../check.h"

#include <cassert>

__global__ void fill(int *out, int n) {
    for (int step = 0; step < 8; step++) {
        int i = blockIdx.x * 1024 + step * 128 + threadIdx.x;
        if (i < n) out[i] = 1;
    }
}

int main() {
    int n = atoi(getenv("COUNT") ? getenv("COUNT") : "1088");
    assert(n % 64 == 0);
    int *out;
    CHECK(cudaMallocManaged(&out, n * sizeof(int)));
    for (int i = 0; i < n; i++) out[i] = 0;
    fill<<<(n + 1023) / 1024, 128>>>(out, n);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[n - 1] != 1;
}
