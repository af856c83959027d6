// Some code halves the count, so the call of another file may have done that.
// run: no, its callers are in another file
// heuristic: count-outlasts-unseen-code
#include "../check.h"

struct Settings {
    size_t count;
};

void announce(Settings *settings);

void coarsen(Settings *settings) {
    settings->count = settings->count / 2;
}

void run(Settings *settings) {
    float *cells;
    CHECK(cudaMalloc(&cells, settings->count * sizeof(float)));
    announce(settings);
    CHECK(cudaMemset(cells, 0, 2 * settings->count * sizeof(float)));
    CHECK(cudaFree(cells));
}

int main() {
}
