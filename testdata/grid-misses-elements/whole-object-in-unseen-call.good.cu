// Unseen code is given the whole object by its base, and may change the count.
// run: no, the caller is in another file
#include "../check.h"

struct List {
    int *items;
};

struct Solver : List {
    int count;
    void step(float *cells);
};

__attribute__((weak)) void keep_first_half(List &list);

__global__ void clear(float *cells, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) cells[i] = 0;
}

void Solver::step(float *cells) {
    int blocks = (count + 127) / 128;
    keep_first_half(*this);
    clear<<<blocks, 64>>>(cells, count);
    CHECK(cudaGetLastError());
}

int main() {}
