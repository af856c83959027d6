// One thread moves the point.
#include "../check.h"

struct Point {
    float x, y, z;
};

__global__ void move(Point *out) {
    __shared__ Point point;
    if (threadIdx.x == 0)
        point = {1, 2, 3};
    __syncthreads();
    if (threadIdx.x == 0)
        point = {point.x + 1, point.y * 2, point.z - 1};
    __syncthreads();
    if (threadIdx.x == 0)
        *out = point;
}

int main() {
    Point *out;
    CHECK(cudaMalloc(&out, sizeof *out));
    move<<<1, 128>>>(out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(out));
}
