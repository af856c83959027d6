// Only the host waits.
#include "../check.h"

__global__ void parent(int *status) {
    *status = 0;
}

int main() {
    int *status;
    CHECK(cudaMalloc(&status, sizeof *status));
    parent<<<1, 1>>>(status);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(status));
}
