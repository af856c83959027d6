// The dependency is added after both nodes, and leads from another.
#include "../check.h"

__global__ void produce(int *cell) {
    for (long long start = clock64(); clock64() - start < 200000000;) {}
    *cell = 1;
}

__global__ void consume(const int *cell, int *result) {
    *result = *cell;
}

static cudaKernelNodeParams single_thread(void *kernel, void **arguments) {
    cudaKernelNodeParams node = {};
    node.func = kernel;
    node.gridDim = node.blockDim = 1;
    node.kernelParams = arguments;
    return node;
}

int main() {
    int *cell, *result;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CHECK(cudaMallocHost(&cell, sizeof(int)));
    CHECK(cudaMallocHost(&result, sizeof(int)));
    *cell = 0;
    CHECK(cudaGraphCreate(&graph, 0));
    void *arguments[] = {&cell, &result};
    cudaKernelNodeParams first = single_thread((void *)produce, arguments);
    cudaKernelNodeParams second = single_thread((void *)consume, arguments);
    cudaGraphNode_t start, producer, consumer;
    CHECK(cudaGraphAddEmptyNode(&start, graph, nullptr, 0));
    CHECK(cudaGraphAddKernelNode(&producer, graph, nullptr, 0, &first));
    CHECK(cudaGraphAddKernelNode(&consumer, graph, nullptr, 0, &second)); // expect: stream-race
    CHECK(cudaGraphAddDependencies(graph, &start, &consumer, nullptr, 1));
    CHECK(cudaGraphInstantiate(&executable, graph, 0));
    CHECK(cudaGraphLaunch(executable, 0));
    CHECK(cudaDeviceSynchronize());
    int seen = *result;
    CHECK(cudaGraphExecDestroy(executable));
    CHECK(cudaGraphDestroy(graph));
    CHECK(cudaFreeHost(cell));
    CHECK(cudaFreeHost(result));
    return seen != 1;
}
