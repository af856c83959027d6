// Elements that are read as their own type.
#include "extension.h"

template <class Cell> __global__ void fill(Cell *cells, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        cells[index] = 1;
}

at::Tensor flags(const at::Tensor &like) {
    auto result = at::empty({1000}, like.options().dtype(at::kLong));
    LAUNCH(fill, 1000, result.data_ptr<int64_t>(), 1000);
    return result;
}

at::Tensor ones(const at::Tensor &like) {
    auto result = at::empty({1000}, like.options());
    AT_DISPATCH_FLOATING_TYPES_AND_HALF(like.scalar_type(), "ones", [&] {
        auto *cells = result.data_ptr<scalar_t>();
        LAUNCH(fill, 1000, cells, 1000);
    });
    return result;
}
