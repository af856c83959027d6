// A share that is rounded up holds one that is rounded down.
#include "../check.h"

void *upload(const float *from, size_t bytes, int parts) {
    void *cells;
    CHECK(cudaMalloc(&cells, (bytes + parts - 1) / parts));
    CHECK(cudaMemcpy(cells, from, bytes / parts, cudaMemcpyHostToDevice));
    return cells;
}

int main() {
}
