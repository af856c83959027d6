// Kernels that stay inside their tensors.
#include "extension.h"

template <class Cell> __global__ void differences(Cell *out, const Cell *in, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count - 1)
        out[index] = in[index + 1] - in[index];
}

at::Tensor differ(const at::Tensor &in) {
    auto out = at::zeros_like(in);
    int count = in.numel();
    AT_DISPATCH_FLOATING_TYPES(in.scalar_type(), "differ", [&] {
        LAUNCH(differences, count, out.data_ptr<scalar_t>(), in.data_ptr<scalar_t>(), count);
    });
    return out;
}

__global__ void number(at::PackedTensorAccessor32<int, 2> grid) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column < grid.size(1))
        grid[grid.size(0) - 1][column] = column;
}

at::Tensor numbered(const at::Tensor &like) {
    auto grid = at::zeros({4, like.sizes()[1]}, like.options().dtype(at::kInt));
    LAUNCH(number, like.size(1), grid.packed_accessor32<int, 2>());
    return grid;
}

__global__ void clear(float *cells, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        cells[index] = 0;
}

void clear_matrix(at::Tensor matrix) {
    int count = matrix.size(0) * matrix.size(1);
    LAUNCH(clear, count, matrix.data_ptr<float>(), count);
}
