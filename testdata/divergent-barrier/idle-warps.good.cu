// Idle threads wait at the same barrier as the others.
#include "../check.h"

__global__ void reverse(const int *in, int *out) {
    __shared__ int tile[128];
    bool is_busy = threadIdx.x < 64;
    if (is_busy)
        tile[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    if (is_busy)
        out[threadIdx.x] = tile[threadIdx.x ^ 32];
}

int main() {
    const int count = 128;
    static int values[count];
    for (int index = 0; index < count; index++)
        values[index] = index;
    int *in, *out;
    CHECK(cudaMalloc(&in, sizeof values));
    CHECK(cudaMalloc(&out, sizeof values));
    CHECK(cudaMemset(out, 0, sizeof values));
    CHECK(cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice));
    reverse<<<1, 128>>>(in, out);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    for (int index = 0; index < 16; index++)
        if (values[index] != (index ^ 32))
            return 1;
}
