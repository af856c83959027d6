// Tensors that are written first, and outlive their pointers.
#include "extension.h"

__global__ void add_up(float *sum, const float *values, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count) {
        float value = values[index];
        atomicAdd(sum, value);
    }
}

at::Tensor total(const at::Tensor &values) {
    auto packed = values.contiguous();
    auto sum = at::zeros({1}, values.options());
    int count = packed.numel();
    LAUNCH(add_up, count, sum.data_ptr<float>(), packed.data_ptr<float>(), count);
    return sum;
}

void add_to(at::Tensor sum, const at::Tensor &values) {
    int count = values.numel();
    LAUNCH(add_up, count, sum.data_ptr<float>(), values.contiguous().data_ptr<float>(), count);
}

// A resized tensor is contiguous, so `contiguous` makes no temporary of it.
static float *grown(at::Tensor &buffer, int count) {
    buffer.resize_({count});
    return buffer.contiguous().data_ptr<float>();
}

void add_scratch(at::Tensor sum, at::Tensor scratch, int count) {
    float *cells = grown(scratch, count);
    LAUNCH(add_up, count, sum.data_ptr<float>(), cells, count);
}
