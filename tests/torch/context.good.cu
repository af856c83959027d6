// Checked launches on the current stream and the tensor's device.
#include "extension.h"

__global__ void fill(float *cells, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        cells[index] = 1;
}

void on_stream(at::Tensor cells) {
    c10::cuda::CUDAGuard guard(cells.device());
    cudaStream_t stream = at::cuda::getCurrentCUDAStream();
    fill<<<1, 256, 0, stream>>>(cells.data_ptr<float>(), 256);
    C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void on_device(at::Tensor cells) {
    c10::cuda::OptionalCUDAGuard guard(at::device_of(cells));
    LAUNCH(fill, 256, cells.data_ptr<float>(), 256);
}

void bound(at::Tensor cells) {
    c10::cuda::CUDAGuard guard(cells.device());
    auto stream = at::cuda::getCurrentCUDAStream();
    fill<<<1, 256, 0, stream>>>(cells.data_ptr<float>(), 256);
    C10_CUDA_KERNEL_LAUNCH_CHECK();
}

// Python may call `bound` without passing through here.
void caller(at::Tensor cells) {
    if (cells.numel() == 256)
        bound(cells);
}

TORCH_LIBRARY(fixture, library) {
    library.def("bound", &bound);
}
