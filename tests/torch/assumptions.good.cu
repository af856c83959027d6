// The same file, with a guard and a check.
// options: --extend-select assumed-current-device,assumed-contiguity
#include "extension.h"

__global__ void fill(float *cells, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        cells[index] = 1;
}

void fill_all(at::Tensor values) {
    TORCH_CHECK(values.is_contiguous());
    c10::cuda::CUDAGuard guard(values.device());
    float *cells = values.data_ptr<float>();
    LAUNCH(fill, values.numel(), cells, values.numel());
}
