// Raw pointers to contiguous tensors.
#include "extension.h"

__global__ void copy(float *out, const float *in, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        out[index] = in[index];
}

at::Tensor copy_of(at::Tensor in) {
    in = in.contiguous();
    auto out = at::empty(in.sizes(), in.options());
    int count = in.numel();
    const float *cells = in.data_ptr<float>();
    LAUNCH(copy, count, out.data_ptr<float>(), cells, count);
    return out;
}

at::Tensor transposed(const at::Tensor &in) {
    TORCH_CHECK(in.is_contiguous());
    auto turned = in.t().contiguous();
    auto out = at::empty({in.size(1), in.size(0)}, in.options());
    int count = out.numel();
    const float *cells = turned.data_ptr<float>();
    LAUNCH(copy, count, out.data_ptr<float>(), cells, count);
    return out;
}

at::Tensor like_the_original(const at::Tensor &in) {
    auto packed = in.contiguous();
    auto out = at::empty_like(packed);
    int count = packed.numel();
    float *cells = out.data_ptr<float>();
    LAUNCH(copy, count, cells, packed.data_ptr<float>(), count);
    return out;
}
