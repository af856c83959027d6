// Both launches are on the captured stream.
#include "../check.h"

__global__ void fill(int *cells) {
    cells[threadIdx.x] = 1;
}

__global__ void twice(int *cells) {
    cells[threadIdx.x] *= 2;
}

void double_all(int *cells, cudaStream_t stream) {
    twice<<<1, 32, 0, stream>>>(cells);
    CHECK(cudaGetLastError());
}

int main() {
    int *cells;
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    CHECK(cudaMalloc(&cells, 32 * sizeof(int)));
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    fill<<<1, 32, 0, stream>>>(cells);
    CHECK(cudaGetLastError());
    double_all(cells, stream);
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&runnable, graph, 0));
    CHECK(cudaGraphLaunch(runnable, stream));
    CHECK(cudaDeviceSynchronize());
}
