// The tag comes from a plan that is out of sight, and is there to pick the right case.
// run: no, its callers are in another file
#include "../check.h"

enum Type { FLOATS, DOUBLES };

Type type_of_plan();

template <typename Real> __global__ void clear(Real *cells) {
    cells[threadIdx.x] = 0;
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
    dispatch(cells, type_of_plan());
    CHECK(cudaFree(cells));
}

int main() {
}
