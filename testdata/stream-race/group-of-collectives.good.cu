// A group's calls are queued when it ends, as one operation on all of their streams.
// run: no, the library is not part of the toolkit
#include "../libraries.h"
#include "../stand-ins.h"

__global__ void halve(float *cells) { cells[threadIdx.x] /= 2; }

void average(ncclComm_t ranks) {
    float *first = zeros<float>(32), *second = zeros<float>(32);
    cudaStream_t left, right;
    CHECK(cudaStreamCreate(&left));
    CHECK(cudaStreamCreate(&right));
    OK(ncclGroupStart());
    OK(ncclAllReduce(first, first, 32, ncclFloat, 0, ranks, left));
    OK(ncclAllReduce(second, second, 32, ncclFloat, 0, ranks, right));
    OK(ncclGroupEnd());
    halve<<<1, 32, 0, right>>>(first);
    CHECK(cudaGetLastError());
    CHECK(cudaStreamDestroy(left));
    CHECK(cudaStreamDestroy(right));
    CHECK(cudaFree(first));
    CHECK(cudaFree(second));
}
