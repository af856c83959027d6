// The launches ignore the stream that their caller gives.
// run: no, nothing here calls the launchers
#include "../check.h"

__global__ void step(int *cells) {
    cells[threadIdx.x]++;
}

void advance(int *cells, int count, cudaStream_t stream) {
    step<<<1, min(count >> 1, 32)>>>(cells); // expect: work-on-default-stream
    CHECK(cudaGetLastError());
}

void advance_wide(int *cells, cudaStream_t queue) {
    step<<<dim3(1, 1), 64, // expect: work-on-default-stream
           16>>>(cells);
    CHECK(cudaGetLastError());
}

int main() {}
