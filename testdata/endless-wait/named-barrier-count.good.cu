// A named barrier counts the two warps that use it.
// run: no, a mistake in its waits would hang
#include "../check.h"

__global__ void reverse(const int *in, int *out) {
    __shared__ int tile[64];
    if (threadIdx.x >= 64)
        return;
    tile[threadIdx.x] = in[threadIdx.x];
    asm volatile("bar.sync 1, 64;" ::: "memory");
    out[threadIdx.x] = tile[63 - threadIdx.x];
}

int main() {
    const int count = 64;
    static int values[count];
    for (int index = 0; index < count; index++)
        values[index] = index;
    int *in, *out;
    CHECK(cudaMalloc(&in, sizeof values));
    CHECK(cudaMalloc(&out, sizeof values));
    CHECK(cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice));
    reverse<<<1, 128>>>(in, out);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    for (int index = 0; index < count; index++)
        if (values[index] != 63 - index)
            return 1;
}
