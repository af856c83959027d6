// A capture can neither wait for work outside itself nor free memory that no graph allocated.
#include "../libraries.h"

__global__ void linger(int *cell) {
    for (long long start = clock64(); clock64() - start < 200000000;) {}
    *cell = 1;
}

int main() {
    int *cell = zeros<int>(1);
    cudaStream_t captured, other;
    cudaEvent_t done;
    cudaGraph_t graph;
    CHECK(cudaStreamCreate(&captured));
    CHECK(cudaStreamCreate(&other));
    CHECK(cudaEventCreate(&done));
    linger<<<1, 1, 0, other>>>(cell);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(done, other));
    CHECK(cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal));
    cudaError_t freed = cudaFreeAsync(cell, captured); // expect: sync-during-capture
    CHECK(cudaStreamWaitEvent(captured, done)); // expect: sync-during-capture
    CHECK(freed);
    CHECK(cudaStreamEndCapture(captured, &graph));
    CHECK(cudaGraphDestroy(graph));
    CHECK(cudaEventDestroy(done));
    CHECK(cudaStreamDestroy(captured));
    CHECK(cudaStreamDestroy(other));
}
