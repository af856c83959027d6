// The count is read again after a call of another file, and the fill takes it twice.
// run: no, its callers are in another file
// heuristic: count-outlasts-unseen-code
#include "../check.h"

struct Settings {
    size_t count;
};

void announce(Settings *settings);

void run(Settings *settings) {
    float *cells;
    CHECK(cudaMalloc(&cells, settings->count * sizeof(float)));
    announce(settings);
    CHECK(cudaMemset(cells, 0, 2 * settings->count * sizeof(float))); // expect: copy-overrun
    CHECK(cudaFree(cells));
}

int main() {
}
