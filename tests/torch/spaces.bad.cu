// Tensors that are on the wrong side.
#include "extension.h"

__global__ void fill(float *cells, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        cells[index] = 1;
}

at::Tensor ones(int count) {
    auto result = at::empty({count}, at::kFloat);
    LAUNCH(fill, count, result.data_ptr<float>(), count); // expect: host-pointer-on-device
    return result;
}

float first(const at::Tensor &values) {
    TORCH_CHECK(values.is_cuda());
    return values.data_ptr<float>()[0]; // expect: device-pointer-on-host
}

__global__ void clear(at::TensorAccessor<float, 1> cells) {
    cells[threadIdx.x] = 0; // expect: host-pointer-on-device
}

void clear_some(at::Tensor values) {
    LAUNCH(clear, 256, values.accessor<float, 1>());
}

float result_on_any_device(const at::Tensor &like) {
    auto sum = at::zeros({1}, like.options());
    LAUNCH(fill, 1, sum.data_ptr<float>(), 1);
    return sum.data_ptr<float>()[0]; // expect: device-pointer-on-host
}

void refill(const at::Tensor &like) {
    auto steps = at::arange(256, at::device(at::Device("cpu")).dtype(at::kFloat));
    LAUNCH(fill, 256, steps.data_ptr<float>(), 256); // expect: host-pointer-on-device
}
