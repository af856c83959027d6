// The program registers one member with CUDA, and gives a kernel the other.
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
    CHECK(cudaHostRegister(input, 4096, cudaHostRegisterMapped));
}

void Stage::run() {
    fill<<<1, 32>>>(output); // expect: host-pointer-on-device
    CHECK(cudaGetLastError());
}

int main() {
}
