// The tag says doubles, and the buffer holds floats.
// run: no, its callers are in another file
#include "../check.h"

enum Type { FLOATS, DOUBLES };

Type type_of_plan();

template <typename Real> __global__ void clear(Real *cells) {
    cells[threadIdx.x] = 0; // expect: out-of-bounds
}

static void dispatch(void *cells, Type type) {
    if (type == FLOATS)
        clear<<<1, 64>>>((float *)cells);
    else if (type == DOUBLES)
        clear<<<1, 64>>>((double *)cells);
    CHECK(cudaGetLastError());
}

void run() {
    float *cells;
    CHECK(cudaMalloc(&cells, 64 * sizeof(float)));
    dispatch(cells, DOUBLES);
    CHECK(cudaFree(cells));
}

int main() {
}
