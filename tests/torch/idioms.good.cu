// Correct code that looks like one of the bugs.
// gap: a tensor is given to a function with no body
#include "extension.h"

__global__ void fill(float *cells, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        cells[index] = 1;
}

__global__ void bump(float *cells, const float *optional, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        cells[index] += optional ? optional[index] : 1;
}

void prepare(const at::Tensor &tensor);

void pinned() {
    auto cells = at::empty({256}, at::TensorOptions().dtype(at::kFloat).pinned_memory(true));
    LAUNCH(fill, 256, cells.data_ptr<float>(), 256);
    at::cuda::getCurrentCUDAStream().synchronize();
    cells.data_ptr<float>()[0] += 1;
}

void either_side(at::Tensor values) {
    float *cells = values.data_ptr<float>();
    if (values.is_cuda()) {
        LAUNCH(fill, 256, values.data_ptr<float>(), 256);
    } else {
        cells[0] = 1;
    }
}

// An empty tensor's pointer is null, on any device.
void placeholder(at::Tensor values) {
    auto none = at::empty({0}, at::kFloat);
    LAUNCH(bump, 256, values.data_ptr<float>(), none.data_ptr<float>(), 256);
}

void written_in_other_ways(const at::Tensor &like) {
    auto cleared = at::empty({256}, like.options()), unseen = at::empty_like(cleared);
    auto part = at::empty_like(cleared), sum = at::empty_like(cleared);
    float *early = unseen.data_ptr<float>();
    cleared.zero_();
    prepare(unseen);
    part.view({16, 16}).narrow(0, 0, 16).fill_(1);
    at::add_out(sum, cleared, part);
    LAUNCH(bump, 256, cleared.data_ptr<float>(), early, 256);
    LAUNCH(bump, 256, part.data_ptr<float>(), sum.data_ptr<float>(), 256);
}

void resized(const at::Tensor &like) {
    auto cells = at::empty({1}, like.options());
    cells.resize_({256});
    LAUNCH(fill, 256, cells.data_ptr<float>(), 256);
}

struct Holder {
    at::Tensor kept;
};

void kept_alive(const at::Tensor &like, bool is_wanted) {
    at::Tensor view, maybe;
    std::vector<at::Tensor> list;
    std::optional<at::Tensor> optional;
    Holder holder;
    float *cells[5] = {};
    {
        auto viewed = at::zeros({256}, like.options()), listed = at::zeros_like(viewed);
        auto held = at::zeros_like(viewed), wrapped = at::zeros_like(viewed);
        auto wanted = at::zeros_like(viewed);
        view = viewed.view({16, -1});
        list.push_back(listed);
        holder = Holder{held};
        optional = wrapped;
        if (is_wanted)
            maybe = wanted;
        cells[0] = viewed.data_ptr<float>();
        cells[1] = listed.data_ptr<float>();
        cells[2] = held.data_ptr<float>();
        cells[3] = wrapped.data_ptr<float>();
        cells[4] = is_wanted ? wanted.data_ptr<float>() : cells[0];
    }
    for (int index = 0; index < 5; index++) {
        LAUNCH(fill, 256, cells[index], 256);
    }
}

void already_contiguous(const at::Tensor &like) {
    auto values = at::zeros({256}, like.options());
    float *cells = values.contiguous().data_ptr<float>();
    LAUNCH(fill, 256, cells, 256);
}

void ordered_by_hand(at::Tensor values) {
    C10_CUDA_CHECK(cudaDeviceSynchronize());
    fill<<<1, 256>>>(values.data_ptr<float>(), 256);
    C10_CUDA_KERNEL_LAUNCH_CHECK();
    C10_CUDA_CHECK(cudaDeviceSynchronize());
}

float fetched() {
    auto cells = at::empty({256}, at::device(at::kCUDA).dtype(at::kFloat));
    LAUNCH(fill, 256, cells.data_ptr<float>(), 256);
    auto copy = cells.to(at::kCPU);
    return copy.data_ptr<float>()[0];
}

// A caller in another file may have checked the output, which cannot be replaced by a copy.
void add_into(at::Tensor out, const at::Tensor &in) {
    LAUNCH(bump, 256, out.data_ptr<float>(), in.contiguous().data_ptr<float>(), 256);
}

at::Tensor checked_by_aten(const at::Tensor &first, const at::Tensor &second) {
    at::TensorArg argument{second, "second", 2};
    at::checkAllContiguous("checked_by_aten", {argument});
    auto out = first.contiguous().clone();
    LAUNCH(bump, 256, out.data_ptr<float>(), second.data_ptr<float>(), 256);
    return out;
}

// Packing a result says nothing about the parameters.
at::Tensor packs_result(const at::Tensor &in) {
    auto out = at::zeros({16, 16}, in.options());
    LAUNCH(bump, 256, out.data_ptr<float>(), in.data_ptr<float>(), 256);
    return out.t().contiguous();
}

void side_by_flag(at::Tensor values, bool uses_gpu) {
    if (uses_gpu) {
        LAUNCH(fill, 256, values.data_ptr<float>(), 256);
    }
    if (!uses_gpu)
        values.data_ptr<float>()[0] = 1;
}

// The blocks go along diagonals, so one's place along y does not say how far it reaches.
__global__ void turn(float *out, const float *in, int rows, int columns) {
    int column = (blockIdx.x + blockIdx.y) % gridDim.x * blockDim.x + threadIdx.x;
    int row = blockIdx.x * blockDim.y + threadIdx.y;
    if (column < columns && row < rows)
        out[row * columns + column] = in[column * rows + row];
}

void turn_square(at::Tensor out, const at::Tensor &in) {
    int rows = in.size(0), columns = in.size(1);
    TORCH_CHECK(rows == columns);
    dim3 grid((columns + 15) / 16, (rows + 15) / 16);
    turn<<<grid, dim3(16, 16), 0, at::cuda::getCurrentCUDAStream()>>>(
        out.data_ptr<float>(), in.data_ptr<float>(), rows, columns);
    C10_CUDA_KERNEL_LAUNCH_CHECK();
}

// Code that calls `contiguous` on its own results out of habit has no reason to doubt them.
void scratch_like_a_result(const at::Tensor &in) {
    auto result = in.softmax(0);
    LAUNCH(fill, 256, result.contiguous().data_ptr<float>(), 256);
    auto scratch = at::empty_like(result);
    LAUNCH(fill, 256, scratch.data_ptr<float>(), 256);
}
