// Tensors that are on the right side.
#include "extension.h"

__global__ void fill(float *cells, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        cells[index] = 1;
}

at::Tensor ones(int count) {
    auto result = at::empty({count}, at::device(at::kCUDA).dtype(at::kFloat));
    LAUNCH(fill, count, result.data_ptr<float>(), count);
    return result;
}

float first(const at::Tensor &values) {
    TORCH_CHECK(values.is_cuda());
    return values.cpu().data_ptr<float>()[0];
}

__global__ void clear(at::PackedTensorAccessor32<float, 1> cells) {
    cells[threadIdx.x] = 0;
}

void clear_some(at::Tensor values) {
    LAUNCH(clear, 256, values.packed_accessor32<float, 1>());
}

float result_on_any_device(const at::Tensor &like) {
    auto sum = at::zeros({1}, like.options());
    LAUNCH(fill, 1, sum.data_ptr<float>(), 1);
    return sum.item<float>();
}

void refill(const at::Tensor &like) {
    auto steps = at::arange(256, like.options());
    LAUNCH(fill, 256, steps.data_ptr<float>(), 256);
}

float first_by_backend(const at::Tensor &values) {
    TORCH_CHECK(values.is_cuda());
    return values.toBackend(at::Backend::CPU).data_ptr<float>()[0];
}
