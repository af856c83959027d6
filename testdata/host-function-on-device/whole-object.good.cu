// The class of a by-value parameter is known, so the call needs no virtual table.
#include "../check.h"

struct Scale {
    int factor;
    __device__ virtual int operator()(int value) const { return factor * value; }
    __device__ virtual int twice(int value) const { return 2 * factor * value; }
};

__global__ void apply(Scale scale, int *out) { *out = scale(1) + scale.twice(1); }

int main() {
    int *out, result;
    CHECK(cudaMalloc(&out, sizeof(int)));
    Scale scale;
    scale.factor = 3;
    apply<<<1, 1>>>(scale, out);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(out));
    return result != 9;
}
