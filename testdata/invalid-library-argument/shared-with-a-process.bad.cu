// Only some events and some memory can be shared between processes.
#include "../check.h"

int main() {
    float *cells;
    cudaEvent_t event;
    cudaIpcMemHandle_t handle;
    CHECK(cudaMallocAsync(&cells, 256, 0));
    cudaError_t shared = cudaIpcGetMemHandle(&handle, cells); // expect: invalid-library-argument
    CHECK(cudaEventCreateWithFlags(&event, cudaEventInterprocess)); // expect: invalid-library-argument
    CHECK(shared);
    CHECK(cudaEventDestroy(event));
    CHECK(cudaFree(cells));
}
