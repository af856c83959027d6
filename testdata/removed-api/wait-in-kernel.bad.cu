// Since CUDA 12, only the host can wait for the device.
#include "../check.h"

__global__ void parent(int *status) {
    *status = 0;
    *status |= cudaDeviceSynchronize(); // expect: removed-api
}

int main() {
    int *status;
    CHECK(cudaMalloc(&status, sizeof *status));
    parent<<<1, 1>>>(status);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(status));
}
