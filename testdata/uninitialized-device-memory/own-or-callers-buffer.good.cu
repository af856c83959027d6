// The kernel runs only under a later test, which may rule out the new buffer.
// run: no, its callers are in another file
#include "../check.h"

bool is_ready();

__global__ void twice(float *cells) {
    cells[threadIdx.x] *= 2;
}

void run(float *given, bool is_on_host) {
    float *cells = given;
    if (is_on_host)
        CHECK(cudaMalloc(&cells, 32 * sizeof(float)));
    if (is_ready())
        twice<<<1, 32>>>(cells);
    CHECK(cudaGetLastError());
    if (is_on_host)
        CHECK(cudaFree(cells));
}

int main() {
}
