// The caller has filled the input through the same accessor, so it is not allocated here.
#include "../check.h"

struct Blob {
    float *cells = nullptr;
    float *device() {
        if (!cells)
            CHECK(cudaMalloc(&cells, 32 * sizeof(float)));
        return cells;
    }
};

__global__ void twice(const float *in, float *out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }

void forward(Blob *input, Blob *output) {
    twice<<<1, 32>>>(input->device(), output->device());
    CHECK(cudaGetLastError());
}

int main() {}
