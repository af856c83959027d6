// Launches that ignore the current stream or the tensor's device, or that nothing checks.
#include "extension.h"

__global__ void fill(float *cells, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        cells[index] = 1;
}

void on_stream(at::Tensor cells) {
    c10::cuda::CUDAGuard guard(cells.device());
    cudaStream_t stream = nullptr;
    fill<<<1, 256, 0, stream>>>(cells.data_ptr<float>(), 256); // expect: ignored-current-stream
    C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void on_device(at::Tensor cells) {
    c10::cuda::CUDAGuard{cells.device()};
    LAUNCH(fill, 256, cells.data_ptr<float>(), 256); // expect: missing-device-guard
}

void bound(at::Tensor cells) {
    c10::cuda::CUDAGuard guard(cells.device());
    auto stream = at::cuda::getCurrentCUDAStream();
    fill<<<1, 256, 0, stream>>>(cells.data_ptr<float>(), 256); // expect: unchecked-launch
}

// Python may call `bound` without passing through here.
void caller(at::Tensor cells) {
    if (cells.numel() == 256)
        bound(cells);
}

TORCH_LIBRARY(fixture, library) {
    library.def("bound", &bound);
}
