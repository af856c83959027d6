// The kernel stops the threads that a rounded grid has beyond a tensor.
#include "extension.h"

__global__ void twice(float *x, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] *= 2;
}

void run(at::Tensor x) {
    TORCH_CHECK(x.is_cuda() && x.is_contiguous());
    const c10::cuda::CUDAGuard guard(x.device());
    int n = x.size(0) * x.size(1);
    twice<<<(n + 255) / 256, 256, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), n);
    C10_CUDA_KERNEL_LAUNCH_CHECK();
}
