// The mean is added up like the sum, and a look at the sum only raises a flag.
#include "../check.h"

__global__ void work(const int *group, float *sum, float *mean) {
    int g = group[blockIdx.x * 64 + threadIdx.x];
    atomicAdd(&sum[g], 1.0f);
    atomicAdd(&mean[g], 1.0f / 64);
    if (sum[g] > 64) mean[g] = -1;
}

int main() {
    int *group;
    float *sum, *mean;
    CHECK(cudaMallocManaged(&group, 4096 * sizeof(int)));
    CHECK(cudaMallocManaged(&sum, 64 * sizeof(float)));
    CHECK(cudaMallocManaged(&mean, 64 * sizeof(float)));
    for (int i = 0; i < 4096; i++) group[i] = i % 64;
    CHECK(cudaMemset(sum, 0, 64 * sizeof(float)));
    CHECK(cudaMemset(mean, 0, 64 * sizeof(float)));
    work<<<64, 64>>>(group, sum, mean);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    int wrong = 0;
    for (int i = 0; i < 64; i++) wrong |= mean[i] != 1;
    CHECK(cudaFree(group));
    CHECK(cudaFree(sum));
    CHECK(cudaFree(mean));
    return wrong;
}
