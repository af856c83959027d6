// The check lets 512 taps through, and the table holds 256.
// run: no, its callers are in another file
#include "../check.h"

__constant__ float taps[256];

void set_taps(const float *values, int count) {
    if (count > 512)
        abort();
    CHECK(cudaMemcpyToSymbol(taps, values, count * sizeof(float))); // expect: copy-overrun
}

void set_any_taps(const float *values, int count) {
    if (count > 65535)
        abort();
    CHECK(cudaMemcpyToSymbol(taps, values, count * sizeof(float)));
}

int main() {
}
