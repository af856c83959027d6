// The factors have the type that the product is computed in. A wider zero does no harm.
// link: -lcublas
#include "../libraries.h"

#include <cublas_v2.h>

int main() {
    float two = 2, seen = 0, *input = zeros<float>(1), *output = zeros<float>(1);
    CHECK(cudaMemcpy(input, &two, sizeof two, cudaMemcpyHostToDevice));
    cublasHandle_t handle;
    OK(cublasCreate(&handle));
    float alpha = 1;
    double beta = 0;
    OK(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &alpha, input, CUDA_R_32F, 1, input, CUDA_R_32F, 1, &beta, output, CUDA_R_32F, 1, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    CHECK(cudaMemcpy(&seen, output, sizeof seen, cudaMemcpyDeviceToHost));
    OK(cublasDestroy(handle));
    CHECK(cudaFree(input));
    CHECK(cudaFree(output));
    return seen != 4;
}
