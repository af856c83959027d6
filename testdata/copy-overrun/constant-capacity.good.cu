// One check matches the table, and the other is a far limit of something else.
// run: no, its callers are in another file
#include "../check.h"

__constant__ float taps[256];

void set_taps(const float *values, int count) {
    if (count > 256)
        abort();
    CHECK(cudaMemcpyToSymbol(taps, values, count * sizeof(float)));
}

void set_any_taps(const float *values, int count) {
    if (count > 65535)
        abort();
    CHECK(cudaMemcpyToSymbol(taps, values, count * sizeof(float)));
}

int main() {
}
