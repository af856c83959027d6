// One method allocates the weights and another reads them, and a third uploads them.
#include "../check.h"

__global__ void weigh(float *cells, float *weights) {
    cells[threadIdx.x] = 2 * weights[threadIdx.x];
}

struct Filter {
    float *weights;
    Filter();
    ~Filter();
    void load(const float *from);
    void apply(float *cells);
};

Filter::Filter() {
    CHECK(cudaMalloc(&weights, 32 * sizeof(float)));
}

Filter::~Filter() {
    CHECK(cudaFree(weights));
}

static void upload(float *to, const float *from) {
    CHECK(cudaMemcpy(to, from, 32 * sizeof(float), cudaMemcpyHostToDevice));
}

void Filter::load(const float *from) {
    float *target = weights;
    upload(target, from);
}

void Filter::apply(float *cells) {
    weigh<<<1, 32>>>(cells, weights);
    CHECK(cudaGetLastError());
}

int main() {
}
