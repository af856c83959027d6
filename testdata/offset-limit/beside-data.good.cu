// The start of a row overflows, whatever is added to it and whichever layout is chosen.
// options: --extend-select scale
// run: no, the caller is in another file
#include "../check.h"

using Index = long long;

__global__ void pick(float *scores, const int *labels, Index width) {
    scores[blockIdx.x * width + labels[blockIdx.x]] = 0;
}

__global__ void clear_used(float *scores, const int *lengths, Index width) {
    for (int i = 0; i < lengths[blockIdx.x]; i++)
        scores[blockIdx.x * width + i] = 0;
}

__global__ void halve(float2 *pairs, Index width) {
    pairs[blockIdx.x * width / 2].x = 0;
}

__global__ void choose(float *scores, Index width, bool by_rows) {
    Index place = blockIdx.x;
    if (by_rows) place = blockIdx.x * width;
    scores[place + 1] = 0;
}

__global__ void step_down(float *scores, int rows, int width) {
    Index place = threadIdx.x;
    for (int row = 0; row < rows; row++, place += width)
        scores[place] = 0;
}

void run(float *scores, float2 *pairs, const int *data, int rows, int width, bool by_rows) {
    if (rows < 1) return;
    pick<<<rows, 1>>>(scores, data, width);
    clear_used<<<rows, 1>>>(scores, data, width);
    halve<<<rows, 1>>>(pairs, width);
    choose<<<rows, 1>>>(scores, width, by_rows);
    step_down<<<1, 32>>>(scores, rows, width);
    CHECK(cudaGetLastError());
}

int main() {}
