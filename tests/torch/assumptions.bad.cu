// A file that never minds devices or strides.
// options: --extend-select assumed-current-device,assumed-contiguity
#include "extension.h"

__global__ void fill(float *cells, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        cells[index] = 1;
}

void fill_all(at::Tensor values) {
    float *cells = values.data_ptr<float>(); // expect: assumed-contiguity
    LAUNCH(fill, values.numel(), cells, values.numel()); // expect: assumed-current-device
}

// Packing its own result shows no care for what callers pass.
at::Tensor turned(at::Tensor values) {
    return values.t().contiguous();
}

TORCH_LIBRARY(assumptions, library) {
    library.def("fill_all", fill_all).def("turned", turned);
}
