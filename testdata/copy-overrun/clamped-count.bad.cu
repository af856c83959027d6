// The download is clamped to a capacity of pairs, and the buffer holds that many single numbers.
// run: no, its callers are in another file
#include "../check.h"

#include <algorithm>

void fetch(int *pairs, size_t found, size_t capacity) {
    int *hits;
    CHECK(cudaMalloc(&hits, capacity * sizeof(int)));
    CHECK(cudaMemset(hits, 0, capacity * sizeof(int)));
    size_t bytes = std::min(found, capacity) * 2 * sizeof(int);
    CHECK(cudaMemcpy(pairs, hits, bytes, cudaMemcpyDeviceToHost)); // expect: copy-overrun
    CHECK(cudaFree(hits));
}

int main() {
}
