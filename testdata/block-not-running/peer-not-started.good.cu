// A first barrier shows that both blocks of a cluster are running.
#include "../check.h"
#include <cooperative_groups.h>

__global__ void __cluster_dims__(2, 1, 1) exchange(const int *in, int *out) {
    __shared__ int tile[64];
    auto cluster = cooperative_groups::this_cluster();
    int *other = cluster.map_shared_rank(tile, cluster.block_rank() ^ 1);
    cluster.sync();
    other[threadIdx.x] = in[cluster.thread_rank()];
    cluster.sync();
    out[cluster.thread_rank()] = tile[threadIdx.x];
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
    exchange<<<2, 64>>>(in, out);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    for (int index = 0; index < count; index++)
        if (values[index] != (index ^ 64))
            return 1;
}
