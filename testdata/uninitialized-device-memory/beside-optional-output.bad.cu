// The weights are never filled. The log that the kernel may write is null on some paths.
// run: no, its callers are in another file
#include "../check.h"

__global__ void weigh(float *cells, const float *weights, int *log, bool logs) {
    cells[threadIdx.x] = weights[threadIdx.x]; // expect: uninitialized-device-memory
    if (logs)
        log[threadIdx.x] = 1;
}

void run(float *cells, int detail, bool logs) {
    float *weights;
    int *log = nullptr;
    CHECK(cudaMalloc(&weights, 32 * sizeof(float)));
    if (detail > 1)
        CHECK(cudaMalloc(&log, 32 * sizeof(int)));
    weigh<<<1, 32>>>(cells, weights, log, logs);
    CHECK(cudaGetLastError());
    CHECK(cudaFree(weights));
    CHECK(cudaFree(log));
}

int main() {
}
