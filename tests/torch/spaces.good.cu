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
