// Unseen code may change the list, but not the count beside it.
// run: no, the caller is in another file
#include "../check.h"

struct List {
    int *items;
};

struct Solver {
    int count;
    List neighbours;
    void step(float *cells);
};

__attribute__((weak)) void rebuild(List &list);

__global__ void clear(float *cells, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) cells[i] = 0;
}

void Solver::step(float *cells) {
    int blocks = (count + 127) / 128;
    rebuild(neighbours);
    clear<<<blocks, 128>>>(cells, count);
    CHECK(cudaGetLastError());
}

int main() {}
