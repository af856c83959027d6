// The driver's launches and the general form of a node take addresses too.
// link: -lcuda
#include "../libraries.h"

#include <cuda.h>

__global__ void add(float *cell, float value) { *cell += value; }

int main() {
    float *cell = zeros<float>(1), seen = 0;
    float first = 1, second = 2;
    void *for_driver[] = {&cell, &first}, *for_node[] = {&cell, &second};
    CUfunction function;
    CHECK(cudaGetFuncBySymbol(&function, (void *)add));
    OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, for_driver, nullptr));

    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t executable;
    cudaGraphNodeParams work = {cudaGraphNodeTypeKernel};
    work.kernel.func = (void *)add;
    work.kernel.gridDim = work.kernel.blockDim = dim3(1);
    work.kernel.kernelParams = for_node;
    CHECK(cudaGraphCreate(&graph, 0));
    CHECK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &work));
    CHECK(cudaGraphInstantiate(&executable, graph, 0));
    CHECK(cudaGraphLaunch(executable, 0));
    CHECK(cudaMemcpy(&seen, cell, sizeof seen, cudaMemcpyDeviceToHost));
    CHECK(cudaGraphExecDestroy(executable));
    CHECK(cudaGraphDestroy(graph));
    CHECK(cudaFree(cell));
    return seen != 3;
}
