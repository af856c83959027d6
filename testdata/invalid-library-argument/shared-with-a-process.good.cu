// Only some events and some memory can be shared between processes.
#include "../check.h"

int main() {
    float *cells;
    cudaEvent_t event;
    cudaIpcMemHandle_t handle;
    CHECK(cudaMalloc(&cells, 256));
    cudaError_t shared = cudaIpcGetMemHandle(&handle, cells);
    CHECK(cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming));
    CHECK(shared);
    CHECK(cudaEventDestroy(event));
    CHECK(cudaFree(cells));
}
