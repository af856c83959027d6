// Short rows share a block, in a way that cannot be followed. Long ones do not.
// options: --extend-select scale
// run: no, the caller is in another file
#include "../check.h"

#include <cmath>

__global__ void clear(float *cells, int rows) {
    int row = blockIdx.x;
    if (row < rows) cells[row] = 0;
}

void run(float *cells, int rows, int width) {
    if (rows < 128 || width < 1) return;
    int packed = width < 128 ? (int)exp2(floor(log2(128.0 / width))) : 1;
    clear<<<dim3(rows / packed, 1), 1>>>(cells, rows);
    CHECK(cudaGetLastError());
}

int main() {}
