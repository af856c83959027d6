// The buffer is sized for half-precision numbers, and is given single-precision ones.
// run: no, its callers are in another file
#include "../check.h"

void *upload(const float *from, size_t bytes) {
    void *cells;
    CHECK(cudaMalloc(&cells, bytes / 2));
    CHECK(cudaMemcpy(cells, from, bytes, cudaMemcpyHostToDevice)); // expect: copy-overrun
    return cells;
}

int main() {
}
