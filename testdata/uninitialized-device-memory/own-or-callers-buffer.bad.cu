// The copy of the host's cells is allocated and never filled; cells on the device are used as they are.
// run: no, its callers are in another file
#include "../check.h"

bool is_ready();

__global__ void twice(float *cells) {
    cells[threadIdx.x] *= 2; // expect: uninitialized-device-memory
}

void run(float *given, bool is_on_host) {
    float *cells = given;
    if (is_on_host)
        CHECK(cudaMalloc(&cells, 32 * sizeof(float)));
    twice<<<1, 32>>>(cells);
    CHECK(cudaGetLastError());
    if (is_on_host)
        CHECK(cudaFree(cells));
}

int main() {
}
