// Each record gets eight buffers, and the last is too small.
#include "../check.h"

struct Point {
    float *a, *b, *c, *d, *e, *f, *g, *h;
};

__constant__ Point points[40];

__global__ void fill() {
    points[blockIdx.x].h[threadIdx.x] = 1; // expect: out-of-bounds
}

int main() {
    static Point made[40];
    for (int index = 0; index < 40; index++) {
        CHECK(cudaMalloc(&made[index].a, 256));
        CHECK(cudaMalloc(&made[index].b, 256));
        CHECK(cudaMalloc(&made[index].c, 256));
        CHECK(cudaMalloc(&made[index].d, 256));
        CHECK(cudaMalloc(&made[index].e, 256));
        CHECK(cudaMalloc(&made[index].f, 256));
        CHECK(cudaMalloc(&made[index].g, 256));
        CHECK(cudaMalloc(&made[index].h, 128));
    }
    CHECK(cudaMemcpyToSymbol(points, made, sizeof made));
    fill<<<40, 64>>>();
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaDeviceReset());
}
