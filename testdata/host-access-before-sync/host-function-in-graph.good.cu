// A host function in a graph tells the host that the copy before it is done.
// run: no, it would spin if the function were never called
#include "../libraries.h"

static volatile bool is_done;

static void CUDART_CB tell(void *) { is_done = true; }

int main() {
    int *cell = zeros<int>(1), *seen;
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CHECK(cudaMallocHost(&seen, sizeof(int)));
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CHECK(cudaMemcpyAsync(seen, cell, sizeof(int), cudaMemcpyDeviceToHost, stream));
    CHECK(cudaLaunchHostFunc(stream, tell, nullptr));
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&executable, graph, 0));
    CHECK(cudaGraphLaunch(executable, stream));
    while (!is_done) {}
    return *seen;
}
