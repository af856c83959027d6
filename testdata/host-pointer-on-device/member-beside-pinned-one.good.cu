// The member that the kernel is given is the one that another method registers.
// run: no, its callers are in another file
#include "../check.h"

__global__ void fill(float *cells) {
    cells[threadIdx.x] = 1;
}

struct Stage {
    float *input, *output;
    Stage();
    void pin();
    void run();
};

Stage::Stage() {
    input = (float *)malloc(4096);
    output = (float *)malloc(4096);
}

void Stage::pin() {
    CHECK(cudaHostRegister(output, 4096, cudaHostRegisterMapped));
}

void Stage::run() {
    fill<<<1, 32>>>(output);
    CHECK(cudaGetLastError());
}

int main() {
}
