// A function whose caller in module-bindings.good.cu takes all the care.
#include "extension.h"

static __global__ void copy(float *out, const float *in) {
    out[threadIdx.x] = in[threadIdx.x];
}

void copy_wrapped(at::Tensor out, at::Tensor in) {
    TORCH_CHECK(out.is_contiguous());
    auto stream = at::cuda::getCurrentCUDAStream();
    copy<<<1, 32, 0, stream>>>(out.data_ptr<float>(), in.data_ptr<float>());
}

void clear_guarded(at::Tensor out) {
    c10::cuda::CUDAGuard guard(out.device());
    out.zero_();
}
