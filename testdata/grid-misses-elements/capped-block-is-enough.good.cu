// One caller refuses long rows. The other kernel takes two elements in unrolled code.
// run: no, the caller is in another file
#include "../check.h"

__global__ void fill(int *out, int width) { out[blockIdx.x * width + threadIdx.x] = 1; }

__global__ void fill_twice(int *out, int width) {
    for (int part = 0; part < 2; part++)
        if (threadIdx.x + part * 1024 < width) out[blockIdx.x * width + threadIdx.x + part * 1024] = 1;
}

void checked(int *out, int rows, int width) {
    if (width > 1024) return;
    fill<<<rows, width < 1024 ? width : 1024>>>(out, width);
    CHECK(cudaGetLastError());
}

void unrolled(int *out, int rows, int width) {
    fill_twice<<<rows, width < 1024 ? width : 1024>>>(out, width);
    CHECK(cudaGetLastError());
}

int main() {}
