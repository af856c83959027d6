// Tensors that are used before they are written, or after they end.
#include "extension.h"

__global__ void add_up(float *sum, const float *values, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count) {
        float value = values[index]; // expect: use-after-free
        atomicAdd(sum, value); // expect: uninitialized-device-memory
    }
}

at::Tensor total(const at::Tensor &values) {
    auto packed = values.contiguous();
    auto sum = at::empty({1}, values.options());
    int count = packed.numel();
    LAUNCH(add_up, count, sum.data_ptr<float>(), packed.data_ptr<float>(), count);
    return sum;
}

void add_to(at::Tensor sum, const at::Tensor &values) {
    int count = values.numel();
    const float *cells = values.contiguous().data_ptr<float>();
    LAUNCH(add_up, count, sum.data_ptr<float>(), cells, count);
}
