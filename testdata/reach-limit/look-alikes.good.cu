// A count that is checked, a test that tells two roles apart, and a loop that takes the rest.
// options: --extend-select scale
// run: no, the caller is in another file
#include "../check.h"

__global__ void fill(int *out, int width) {
    if (threadIdx.x < width) out[threadIdx.x] = 1;
}

__global__ void split(int *left, int *right, int border) {
    if (threadIdx.x < border) left[threadIdx.x] = 1;
    else right[threadIdx.x] = 1;
}

__global__ void first_apart(int *out, int width) {
    if (threadIdx.x < width) out[threadIdx.x] = 1;
    for (int x = threadIdx.x; x < width - 256; x += 256) out[x + 256] = 2;
}

void run(int *left, int *right, int width) {
    split<<<1, 256>>>(left, right, width);
    first_apart<<<1, 256>>>(left, width);
    if (width <= 256) fill<<<1, 256>>>(left, width);
    CHECK(cudaGetLastError());
}

int main() {}
