// An executable follows its own last launch, and an external event orders it with other streams.
#include "../libraries.h"

__global__ void count(int *cell) { ++*cell; }

int main() {
    int *cell = zeros<int>(1), seen = 0;
    cudaStream_t first, second;
    cudaEvent_t done;
    cudaGraph_t plain, signalling;
    cudaGraphExec_t repeated, last;
    CHECK(cudaStreamCreate(&first));
    CHECK(cudaStreamCreate(&second));
    CHECK(cudaEventCreate(&done));

    CHECK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    count<<<1, 1, 0, first>>>(cell);
    CHECK(cudaGetLastError());
    CHECK(cudaStreamEndCapture(first, &plain));
    CHECK(cudaGraphInstantiate(&repeated, plain, 0));

    CHECK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    count<<<1, 1, 0, first>>>(cell);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecordWithFlags(done, first, cudaEventRecordExternal));
    CHECK(cudaStreamEndCapture(first, &signalling));
    CHECK(cudaGraphInstantiate(&last, signalling, 0));

    CHECK(cudaGraphLaunch(repeated, second));
    CHECK(cudaGraphLaunch(repeated, first));
    CHECK(cudaGraphLaunch(last, first));
    CHECK(cudaStreamWaitEvent(second, done));
    count<<<1, 1, 0, second>>>(cell);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&seen, cell, sizeof seen, cudaMemcpyDeviceToHost));

    CHECK(cudaGraphExecDestroy(repeated));
    CHECK(cudaGraphExecDestroy(last));
    CHECK(cudaGraphDestroy(plain));
    CHECK(cudaGraphDestroy(signalling));
    CHECK(cudaEventDestroy(done));
    CHECK(cudaStreamDestroy(first));
    CHECK(cudaStreamDestroy(second));
    CHECK(cudaFree(cell));
    return seen != 4;
}
