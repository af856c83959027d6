// The places that stand out come from floating point.
// run: no, the caller is in another file
#include "../check.h"

__global__ void mark(int *out, float spacing) {
    __shared__ int owner[2048];
    for (int i = threadIdx.x; i < 2048; i += blockDim.x) owner[i] = -1;
    __syncthreads();
    owner[(int)roundf(threadIdx.x * spacing)] = threadIdx.x;
    __syncthreads();
    for (int i = threadIdx.x; i < 2048; i += blockDim.x) out[i] = owner[i];
}

void run(int *out, float spacing) {
    mark<<<1, 256>>>(out, spacing);
    CHECK(cudaGetLastError());
}

int main() {}
