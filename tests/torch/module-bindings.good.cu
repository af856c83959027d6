// The bindings of module.bad.cu and module.good.cu.
#include "extension.h"

void fill_directly(at::Tensor values);
void fill_raw(float *cells);
void copy_wrapped(at::Tensor out, at::Tensor in);

static void wrapper(at::Tensor out, at::Tensor in) {
    c10::cuda::CUDAGuard guard(out.device());
    TORCH_CHECK(in.is_contiguous());
    copy_wrapped(out, in);
    fill_raw(out.data_ptr<float>());
    C10_CUDA_KERNEL_LAUNCH_CHECK();
}

TORCH_LIBRARY(module, library) {
    library.def("wrapper", wrapper).def("fill_directly", &fill_directly);
}
