// A ring whose phases expect the bytes that their copies bring.
// run: no, a mistake in its waits would hang
#include "../check.h"
#include <cuda/ptx>

namespace ptx = cuda::ptx;

__device__ unsigned shared(const void *pointer) { return __cvta_generic_to_shared(pointer); }

__device__ void wait(const uint64_t *barrier, int parity) {
    asm volatile("{ .reg .pred done; again:\n"
                 "mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
                 "@!done bra again; }" ::"r"(shared(barrier)), "r"(parity) : "memory");
}

// The last warp loads tiles into a ring of two, and the others copy them out.
__global__ void relay(const int *in, int *out, int tiles) {
    __shared__ alignas(16) int ring[2][64];
    __shared__ uint64_t full[2], empty[2];
    if (threadIdx.x < 2) {
        ptx::mbarrier_init(&full[threadIdx.x], 1);
        ptx::mbarrier_init(&empty[threadIdx.x], 64);
        ptx::fence_proxy_async();
    }
    __syncthreads();
    int stage = 0, parity = 0;
    for (int tile = 0; tile < tiles; tile++) {
        if (threadIdx.x == 64) {
            wait(&empty[stage], parity ^ 1);
            ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared,
                                           &full[stage], 256);
            ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, ring[stage], in + tile * 64,
                               256, &full[stage]);
        } else if (threadIdx.x < 64) {
            wait(&full[stage], parity);
            out[tile * 64 + threadIdx.x] = ring[stage][threadIdx.x];
            ptx::mbarrier_arrive(&empty[stage]);
        }
        if (++stage == 2) {
            stage = 0;
            parity ^= 1;
        }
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
    relay<<<1, 96>>>(in, out, count / 64);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    for (int index = 0; index < count; index++)
        if (values[index] != index)
            return 1;
}
