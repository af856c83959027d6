// No caller is in view, but the constructor shows how large each buffer is.
// run: no, its callers are in another file
#include "../check.h"

static void *device_bytes(size_t bytes) {
    void *memory;
    CHECK(cudaMalloc(&memory, bytes));
    return memory;
}

__global__ void clear(float *cells, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        cells[i] = 0; // expect: out-of-bounds
}

struct Particles {
    float *positions, *speeds;
    int count;
    explicit Particles(int wanted);
    void upload(const float *from);
    void stop();
};

Particles::Particles(int wanted) {
    positions = (float *)device_bytes(wanted * sizeof(float));
    speeds = (float *)device_bytes(2 * wanted * sizeof(float));
    count = wanted;
}

void Particles::upload(const float *from) {
    size_t bytes = 3 * count * sizeof(float);
    CHECK(cudaMemcpy(positions, from, bytes, cudaMemcpyHostToDevice)); // expect: copy-overrun
}

void Particles::stop() {
    clear<<<(3 * count + 255) / 256, 256>>>(speeds, 3 * count);
    CHECK(cudaGetLastError());
}

int main() {
}
