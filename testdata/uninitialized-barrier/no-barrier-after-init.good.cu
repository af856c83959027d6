// The block waits until its barrier is initialised.
// run: no, a mistake in its waits would hang
#include "../check.h"
#include <cuda/barrier>

__global__ void reverse(const int *in, int *out) {
    __shared__ int tile[128];
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> filled;
    if (threadIdx.x == 0)
        init(&filled, blockDim.x);
    __syncthreads();
    tile[threadIdx.x] = in[threadIdx.x];
    filled.wait(filled.arrive());
    out[threadIdx.x] = tile[127 - threadIdx.x];
}

int main() {
    const int count = 128;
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
        if (values[index] != 127 - index)
            return 1;
}
