// A cap from the device, one inside a maximum, and one on a grid that has a block for each row.
// run: no, the caller is in another file
#include "../check.h"

#include <algorithm>

__global__ void fill(int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 1;
}

void by_device(int *out, int n) {
    int processors;
    CHECK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    fill<<<std::min((n + 255) / 256, 8 * processors), 256>>>(out, n); // expect: grid-misses-elements
    CHECK(cudaGetLastError());
}

void at_least_one(int *out, int n) {
    fill<<<std::max(1, std::min((n + 255) / 256, 4096)), 256>>>(out, n); // expect: grid-misses-elements
    CHECK(cudaGetLastError());
}

void by_rows(int *out, int n) {
    fill<<<std::min(n, 65535), 1>>>(out, n); // expect: grid-misses-elements
    CHECK(cudaGetLastError());
}

int main() {}
