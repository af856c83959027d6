// One of two ways to allocate the buffer forgets its second plane.
// run: no, its callers are in another file
#include "../check.h"

bool has_one_plane();

void clear(size_t count, bool is_shared) {
    float *cells;
    if (is_shared)
        CHECK(cudaMallocManaged(&cells, count * sizeof(float)));
    else
        CHECK(cudaMalloc(&cells, 2 * count * sizeof(float)));
    CHECK(cudaMemset(cells, 0, 2 * count * sizeof(float))); // expect: copy-overrun
    CHECK(cudaFree(cells));
}

int main() {
}
