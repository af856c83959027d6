// Each launch on the default stream is there on purpose.
// heuristic: stream-at-hand-is-meant
#include "../check.h"

__global__ void fill(float *cells, float value) {
    cells[threadIdx.x] = value;
}

struct Blocking {
    cudaStream_t queue;
    float *cells;
    Blocking();
    void clear();
    void set();
};

Blocking::Blocking() {
    CHECK(cudaStreamCreate(&queue));
}

void Blocking::clear() {
    fill<<<1, 32, 0, queue>>>(cells, 0);
    CHECK(cudaGetLastError());
}

void Blocking::set() {
    fill<<<1, 32>>>(cells, 1);
    CHECK(cudaGetLastError());
}

void either(float *cells, cudaStream_t stream) {
    if (stream)
        fill<<<1, 32, 0, stream>>>(cells, 2);
    else
        fill<<<1, 32>>>(cells, 2);
    CHECK(cudaGetLastError());
}

void prepared(float *cells, cudaStream_t stream) {
    fill<<<1, 32>>>(cells, 0);
    CHECK(cudaDeviceSynchronize());
    fill<<<1, 32, 0, stream>>>(cells, 3);
    CHECK(cudaGetLastError());
}

void overlapped(float *cells, float *next, const float *staged, cudaStream_t copies) {
    fill<<<1, 32>>>(cells, 4);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(next, staged, 32 * sizeof(float), cudaMemcpyHostToDevice, copies));
}

int main() {
}
