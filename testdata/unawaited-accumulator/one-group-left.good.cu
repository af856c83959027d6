// The wait leaves no group of products in flight.
// flags: -gencode=arch=compute_90a,code=sm_90a
// gap: only the first bytes of the matrices are checked
#include "../check.h"

__global__ void square(float *out) {
    __shared__ alignas(128) float tile[1024];
    for (int index = threadIdx.x; index < 1024; index += 128)
        tile[index] = 1;
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    unsigned long long matrix = (__cvta_generic_to_shared(tile) & 0x3FFFF) >> 4;
    matrix |= 8ULL << 16 | 16ULL << 32;
    float sum[4] = {};
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    asm volatile("wgmma.mma_async.sync.aligned.m64n8k8.f32.tf32.tf32 {%0, %1, %2, %3}, %4, %4, 1, 1, 1;"
                 : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                 : "l"(matrix));
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    asm volatile("wgmma.wait_group.sync.aligned 0;" : "+f"(sum[0])::"memory");
    out[threadIdx.x] = sum[0];
}

int main() {
    float *out, first;
    CHECK(cudaMalloc(&out, 128 * sizeof(float)));
    square<<<1, 128>>>(out);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(out));
    return first != 8;
}
