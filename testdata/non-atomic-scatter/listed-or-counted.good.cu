// The first rows come from a list, and the rest follow one another from a start that the host knows.
#include "../check.h"

struct Mesh {
    int *listed, count, first;
};

__global__ void double_rows(float *cells, const int *listed, int count, int first) {
    int place = blockIdx.x * blockDim.x + threadIdx.x;
    int row = place < count ? listed[place] : first + place - count;
    cells[row] *= 2;
}

void run(const Mesh *mesh, float *cells) {
    double_rows<<<4, 64>>>(cells, mesh->listed, mesh->count, mesh->first);
    CHECK(cudaGetLastError());
}

int main() {}
