#include "../check.h"

__constant__ float weights[4];

void load(const float *from) {
    CHECK(cudaMemcpyToSymbol(weights, from, 16, 0,
                             cudaMemcpyHostToDevice));
}

int main() {
    const float values[4] = {1, 2, 3, 4};
    load(values);
}
