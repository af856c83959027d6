// One method allocates the weights and another reads them, and none uploads them.
// run: no, its callers are in another file
#include "../check.h"

__global__ void weigh(float *cells, float *weights) {
    cells[threadIdx.x] = 2 * weights[threadIdx.x]; // expect: uninitialized-device-memory
}

struct Filter {
    float *weights;
    Filter();
    ~Filter();
    void apply(float *cells);
};

Filter::Filter() {
    CHECK(cudaMalloc(&weights, 32 * sizeof(float)));
}

Filter::~Filter() {
    CHECK(cudaFree(weights));
}

void Filter::apply(float *cells) {
    weigh<<<1, 32>>>(cells, weights);
    CHECK(cudaGetLastError());
}

int main() {
}
