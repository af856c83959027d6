// One thread stands for each row, and a ring has room for all that are added to it.
// heuristic: divisor-is-not-one
#include "../check.h"

__global__ void work(const int *in, int *out, int *ring, int count, int width, int room) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= count) return;
    if (index % width == 0) out[index / width] += in[index];
    ring[index % room] += in[index];
}

int main() {
    int *in, *out, *ring;
    CHECK(cudaMallocManaged(&in, 4096 * sizeof(int)));
    CHECK(cudaMallocManaged(&out, 4096 * sizeof(int)));
    CHECK(cudaMallocManaged(&ring, 4096 * sizeof(int)));
    for (int i = 0; i < 4096; i++) in[i] = 1, out[i] = ring[i] = 0;
    work<<<4, 256>>>(in, out, ring, atoi("1024"), atoi("64"), atoi("2048"));
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return out[0] != 1;
}
