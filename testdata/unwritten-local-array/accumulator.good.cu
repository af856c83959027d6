// Sums that are cleared, and an array that only later iterations read.
#include "../check.h"

__global__ void add(const int *in, int *out, int rounds) {
    int sums[8] = {};
    int last[8];
    for (int round = 0; round < rounds; round++) {
        for (int column = 0; column < 8; column++) {
            int before = round > 0 ? last[column] : 0;
            last[column] = in[threadIdx.x * 8 + column];
            sums[column] += last[column] - before;
        }
    }
    for (int column = 0; column < 8; column++)
        out[threadIdx.x * 8 + column] = sums[column];
}

int main() {
    const int count = 256;
    static int values[count];
    for (int index = 0; index < count; index++)
        values[index] = index;
    int *in, *out;
    CHECK(cudaMalloc(&in, sizeof values));
    CHECK(cudaMalloc(&out, sizeof values));
    CHECK(cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice));
    add<<<1, 32>>>(in, out, 10);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    for (int index = 0; index < count; index++)
        if (values[index] != index)
            return 1;
}
