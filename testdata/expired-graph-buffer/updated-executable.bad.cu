// After an update, an executable uses the memory of the newer graph.
#include "../libraries.h"

__global__ void mark(int *cell) { *cell = 1; }

static cudaGraph_t capture(cudaStream_t stream, int *cell) {
    cudaGraph_t graph;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    mark<<<1, 1, 0, stream>>>(cell); // expect: expired-graph-buffer
    CHECK(cudaGetLastError());
    CHECK(cudaStreamEndCapture(stream, &graph));
    return graph;
}

int main() {
    int *older = zeros<int>(1), *newer = zeros<int>(1);
    cudaStream_t stream;
    cudaGraphExec_t executable;
    cudaGraphExecUpdateResultInfo outcome;
    CHECK(cudaStreamCreate(&stream));
    cudaGraph_t first = capture(stream, older), second = capture(stream, newer);
    CHECK(cudaGraphInstantiate(&executable, first, 0));
    CHECK(cudaGraphExecUpdate(executable, second, &outcome));
    CHECK(cudaFree(newer));
    CHECK(cudaGraphLaunch(executable, stream)); // note: expired-graph-buffer
    CHECK(cudaStreamSynchronize(stream));
    CHECK(cudaGraphExecDestroy(executable));
    CHECK(cudaGraphDestroy(first));
    CHECK(cudaGraphDestroy(second));
    CHECK(cudaStreamDestroy(stream));
    CHECK(cudaFree(older));
}
