// The download is clamped to the capacity that the buffer has.
// run: no, its callers are in another file
#include "../check.h"

#include <algorithm>

void fetch(int *pairs, size_t found, size_t capacity) {
    int *hits;
    CHECK(cudaMalloc(&hits, 2 * capacity * sizeof(int)));
    CHECK(cudaMemset(hits, 0, 2 * capacity * sizeof(int)));
    size_t bytes = std::min(found, capacity) * 2 * sizeof(int);
    CHECK(cudaMemcpy(pairs, hits, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(hits));
}

int main() {
}
