#include "../check.h"

struct Plan {
    int *bins, *older;
};

void reserve(Plan *plan) {
    CHECK(cudaMalloc(&plan->bins, 64));
    plan->older = plan->bins;
    CHECK(cudaMalloc(&plan->bins, 128));
}

void restart(Plan *plan) {
    CHECK(cudaMalloc(&plan->bins, 64));
    CHECK(cudaDeviceReset());
    CHECK(cudaMalloc(&plan->bins, 128));
}

int main() {
}
