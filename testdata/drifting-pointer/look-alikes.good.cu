// A loop of one round, a copy that is moved, and the rows of a triangle.
// gap: a pointer's sum has no closed form
// run: no, the caller is in another file
#include "../check.h"

__global__ void one_round(int *out, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        out += i;
        *out = 1;
    }
}

__global__ void moves_a_copy(int *out, const int *skips, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        int *own = out;
        own += i;
        *own = 1;
        out += skips[i / blockDim.x];
    }
}

__global__ void triangle(int *out, int n) {
    for (int row = threadIdx.x; row < n; row++) {
        out += row;
        *out = 1;
    }
}

void run(int *out, const int *skips, int n) {
    one_round<<<(n + 255) / 256, 256>>>(out, n);
    moves_a_copy<<<1, 256>>>(out, skips, n);
    triangle<<<1, 4>>>(out, n);
    CHECK(cudaGetLastError());
}

int main() {}
