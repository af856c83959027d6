// TORCH_CHECK keeps a tensor's size within grid.y.
// options: --extend-select launch-limit
#include "extension.h"

__global__ void mark(float *rows, int count) {
    if (blockIdx.y < count && threadIdx.x == 0)
        rows[blockIdx.y] = 1;
}

void mark_rows(at::Tensor rows) {
    TORCH_CHECK(rows.sizes()[0] < 65536, "too many rows");
    dim3 grid(1, rows.size(0));
    cudaStream_t stream = at::cuda::getCurrentCUDAStream();
    mark<<<grid, 32, 0, stream>>>(rows.data_ptr<float>(), rows.size(0));
    C10_CUDA_KERNEL_LAUNCH_CHECK();
}
