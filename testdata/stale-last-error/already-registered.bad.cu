// An error that only says that the work was done before is the last error like any other.
#include "../check.h"

__global__ void idle() {}

static void pin(void *memory, size_t bytes) {
    cudaError_t status = cudaHostRegister(memory, bytes, 0);
    if (status != cudaSuccess && status != cudaErrorHostMemoryAlreadyRegistered)
        exit(2);
}

int main() {
    void *memory = aligned_alloc(4096, 4096);
    pin(memory, 4096);
    pin(memory, 4096);
    idle<<<1, 1>>>();
    CHECK(cudaGetLastError()); // expect: stale-last-error
    CHECK(cudaHostUnregister(memory));
    free(memory);
}
