// Functions that module-bindings.good.cu hands to Python with no care of its own.
#include "extension.h"

static __global__ void fill(float *cells) {
    cells[threadIdx.x] = 1;
}

void fill_directly(at::Tensor values) {
    float *cells = values.data_ptr<float>(); // expect: non-contiguous-tensor
    auto stream = at::cuda::getCurrentCUDAStream();
    fill<<<1, 32, 0, stream>>>(cells); // expect: missing-device-guard, unchecked-launch
}

void fill_raw(float *cells) {
    fill<<<1, 32>>>(cells); // expect: ignored-current-stream
}
