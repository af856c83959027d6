// The smaller allocation is only cleared as far as it goes, under a later test.
// run: no, its callers are in another file
#include "../check.h"

bool has_one_plane();

void clear(size_t count, bool is_shared) {
    float *cells;
    if (is_shared)
        CHECK(cudaMallocManaged(&cells, count * sizeof(float)));
    else
        CHECK(cudaMalloc(&cells, 2 * count * sizeof(float)));
    if (!has_one_plane())
        CHECK(cudaMemset(cells, 0, 2 * count * sizeof(float)));
    CHECK(cudaFree(cells));
}

int main() {
}
