// A pipeline that a block shares, with each stage released.
// run: no, a mistake in its waits would hang
#include "../check.h"
#include <cooperative_groups.h>
#include <cuda/pipeline>

__global__ void reverse(const int *in, int *out, int tiles) {
    __shared__ int tile[2][64];
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    auto block = cooperative_groups::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    for (int used = 0, loaded = 0; used < tiles; used++) {
        for (; loaded < tiles && loaded < used + 2; loaded++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, tile[loaded % 2], in + loaded * 64, sizeof tile[0], pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        out[used * 64 + threadIdx.x] = tile[used % 2][63 - threadIdx.x];
        pipeline.consumer_release();
    }
}

int main() {
    const int count = 64 * 6;
    static int values[count];
    for (int index = 0; index < count; index++)
        values[index] = index;
    int *in, *out;
    CHECK(cudaMalloc(&in, sizeof values));
    CHECK(cudaMalloc(&out, sizeof values));
    CHECK(cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice));
    reverse<<<1, 64>>>(in, out, count / 64);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    for (int index = 0; index < count; index++)
        if (values[index] != (index ^ 63))
            return 1;
}
