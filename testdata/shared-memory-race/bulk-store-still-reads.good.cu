// A barrier passes the wait for a bulk store on to the other threads.
#include "../check.h"

__global__ void twice(const int *in, int *out, int tiles) {
    __shared__ alignas(16) int tile[256];
    for (int first = 0; first < tiles * 256; first += 256) {
        tile[threadIdx.x] = 2 * in[first + threadIdx.x];
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
        __syncthreads();
        if (threadIdx.x == 0) {
            unsigned from = __cvta_generic_to_shared(tile);
            asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 1024;"
                         "cp.async.bulk.commit_group;" ::"l"(out + first), "r"(from) : "memory");
        }
        asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
        __syncthreads();
    }
}

int main() {
    const int count = 256 * 4;
    static int values[count];
    for (int index = 0; index < count; index++)
        values[index] = index;
    int *in, *out;
    CHECK(cudaMalloc(&in, sizeof values));
    CHECK(cudaMalloc(&out, sizeof values));
    CHECK(cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice));
    twice<<<1, 256>>>(in, out, count / 256);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    for (int index = 0; index < count; index++)
        if (values[index] != 2 * index)
            return 1;
}
