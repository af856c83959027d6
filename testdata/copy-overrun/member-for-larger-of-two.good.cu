// Both methods count in doubles.
// run: no, its callers are in another file
#include "../check.h"

#include <algorithm>

struct Solver {
    size_t least, cells;
    void *scratch;
    void prepare(size_t least_count, size_t width, size_t height);
    void load(const double *values);
};

void Solver::prepare(size_t least_count, size_t width, size_t height) {
    least = least_count;
    cells = (width + 2) * (height + 2);
    CHECK(cudaMalloc(&scratch, std::max(least, cells) * 8));
}

void Solver::load(const double *values) {
    CHECK(cudaMemcpy(scratch, values, cells * 8, cudaMemcpyHostToDevice));
}

int main() {
}
