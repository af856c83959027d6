// Both the page and the place in it are data.
// options: --extend-select scale
// run: no, the caller is in another file
#include "../check.h"

__global__ void clear(float *pool, const int *pages, const int *places, int rows, int width) {
    int page = pages[blockIdx.x];
    pool[page * rows * width + places[blockIdx.x] % rows * 4] = 0; // expect: offset-limit
}

void run(float *pool, const int *pages, const int *places, int rows, int width) {
    clear<<<64, 1>>>(pool, pages, places, rows, width);
    CHECK(cudaGetLastError());
}

// A test of data says nothing of how many blocks there are, so the caller's number counts.
__global__ void clear_part(float *pool, const int *starts, int width) {
    int row = starts[blockIdx.y] + (int)blockIdx.x;
    if (row < starts[blockIdx.y + 1]) pool[row * width] = 0; // expect: offset-limit
}

void run_part(float *pool, const int *starts, int longest, int width) {
    if (longest < 1) return;
    clear_part<<<dim3(longest, 8), 1>>>(pool, starts, width);
    CHECK(cudaGetLastError());
}

int main() {}
