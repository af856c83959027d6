// Makes a thread late for one side of a race. CUDALINT_DELAYED is 1 or 2 for that side, 3 to give
// each warp another delay at both, and 0 for none. The code is the same for all but a constant.
#pragma once

#ifdef __CUDACC__
static __device__ unsigned long long cudalint_first_delay;

static __device__ __forceinline__ unsigned long long cudalint_nanoseconds() {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)::"memory");
    return now;
}

// Nothing is delayed later than two seconds after the first delay, so the program still ends.
static __device__ __noinline__ void cudalint_wait(unsigned nanoseconds) {
    unsigned long long start = cudalint_nanoseconds();
    unsigned long long first = atomicCAS(&cudalint_first_delay, 0ull, start);
    if (!first || start < first + 2000000000ull)
        while (cudalint_nanoseconds() - start < nanoseconds) {
        }
}

static __host__ __device__ __forceinline__ void cudalint_delay(int side) {
#ifdef __CUDA_ARCH__
    unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    unsigned turn = (block * 32 + thread / 32) * 2654435761u >> 24;
    cudalint_wait(CUDALINT_DELAYED == 3 ? turn * 20000 : CUDALINT_DELAYED == side ? 1000000 : 0);
#endif
}
#else
#define cudalint_delay(side) (void)0
#endif
