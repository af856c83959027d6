// The table is filled after the texture is made, and before the kernel runs.
#include "../check.h"

__global__ void look_up(cudaTextureObject_t table, float *cells) {
    cells[threadIdx.x] = tex1Dfetch<float>(table, threadIdx.x);
}

int main() {
    float *table, *cells;
    CHECK(cudaMalloc(&table, 32 * sizeof(float)));
    CHECK(cudaMalloc(&cells, 32 * sizeof(float)));
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = table;
    resource.res.linear.desc = cudaCreateChannelDesc<float>();
    resource.res.linear.sizeInBytes = 32 * sizeof(float);
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    CHECK(cudaMemset(table, 0, 32 * sizeof(float)));
    look_up<<<1, 32>>>(texture, cells);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaDestroyTextureObject(texture));
    CHECK(cudaFree(table));
    CHECK(cudaFree(cells));
}
