// The elements of a row share its sum, in a loop whose stride is not known.
// run: no, the caller is in another file
#include "../check.h"

__global__ void add_rows(const float *in, float *sums, int n, int width, int height) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        int row = i / width % height, image = i / width / height;
        atomicAdd(&sums[image * (height + 1) + row], in[i]);
    }
}

// With the column too, each element has a cell of its own.
__global__ void add_transposed(const float *in, float *out, int n, int width, int height) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i % width * height + i / width] += in[i];
}

void run(const float *in, float *sums, int n, int width, int height, int blocks) {
    add_rows<<<blocks, 256>>>(in, sums, n, width, height);
    add_transposed<<<blocks, 256>>>(in, sums, n, width, height);
    CHECK(cudaGetLastError());
}

int main() {}
