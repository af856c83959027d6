// A kernel that starts early loads its input before it waits for the kernel that writes it.
#include "../check.h"

__global__ void negate(int *cells) {
    cudaTriggerProgrammaticLaunchCompletion();
    for (int nap = 0; nap < 2000; nap++)
        __nanosleep(1000);
    cells[threadIdx.x] = -cells[threadIdx.x];
}

__global__ void copy(const int *in, int *out) {
    int value = in[threadIdx.x]; // expect: access-before-grid-dependency
    cudaGridDependencySynchronize();
    out[threadIdx.x] = value;
}

int main() {
    const int count = 64;
    static int values[count];
    for (int index = 0; index < count; index++)
        values[index] = index;
    int *in, *out;
    CHECK(cudaMalloc(&in, sizeof values));
    CHECK(cudaMalloc(&out, sizeof values));
    CHECK(cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice));
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = {dim3(1), dim3(count), 0, 0, &early, 1};
    copy<<<1, count>>>(in, out); // loads the kernel, so that its next launch is quick
    CHECK(cudaGetLastError());
    negate<<<1, count>>>(in);
    CHECK(cudaGetLastError());
    CHECK(cudaLaunchKernelEx(&config, copy, in, out));
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    for (int index = 0; index < count; index++)
        if (values[index] != -index)
            return 1;
}
