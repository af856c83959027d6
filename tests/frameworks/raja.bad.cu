// Each function is one use of RAJA, with a bug or without.
// flags: -isystem tests/frameworks/include
// options: --ignore error-check
#include <RAJA/RAJA.hpp>
#include <vector>

using namespace RAJA;
using Range = TypedRangeSegment<int>;
using Gpu = cuda_exec<256>;
using Grid = View<double, Layout<2>>;

static double *managed(int count) {
    double *cells = nullptr;
    cudaMallocManaged(&cells, count * sizeof(double));
    cudaMemset(cells, 0, count * sizeof(double));
    cudaDeviceSynchronize();
    return cells;
}

void spaces(int n) {
    std::vector<double> cells(n);
    resources::Cuda gpu;
    double *near = cells.data(), *far = gpu.allocate<double>(n);
    forall<seq_exec>(Range(0, n), [=](int i) { near[i] = 1; });
    forall<Gpu>(Range(0, n), [=] RAJA_DEVICE(int i) { far[i] = 1; });
    forall<Gpu>(Range(0, n), [=] RAJA_DEVICE(int i) { near[i] = 1; }); // expect: host-pointer-on-device
    forall<seq_exec>(Range(0, n), [=](int i) { far[i] = 1; }); // expect: device-pointer-on-host
}

double *bounds(int n) {
    double *a = managed(n);
    forall<Gpu>(TypedRangeStrideSegment<int>(0, n - 1, 2), [=] RAJA_DEVICE(int i) { a[i] = a[i + 1]; });
    forall<Gpu>(Range(0, n + 1), [=] RAJA_DEVICE(int i) { a[i] = 0; }); // expect: out-of-bounds
    return a;
}

double races(int n, double *a, double *total) {
    ReduceSum<cuda_reduce, double> sum(0);
    forall<Gpu>(Range(0, n), [=] RAJA_DEVICE(int i) { sum += a[i]; });
    forall<Gpu>(Range(0, n), [=] RAJA_DEVICE(int i) { RAJA::atomicAdd<cuda_atomic>(total, a[i]); });
    forall<seq_exec>(Range(0, n), [=](int i) { *total += a[i]; });
    forall<Gpu>(Range(0, n), [=] RAJA_DEVICE(int i) { *total += a[i]; }); // expect: global-memory-race
    return sum.get();
}

double beside_a_reducer() {
    double cells[8] = {}, *near = cells;
    ReduceSum<cuda_reduce, double> sum(0);
    forall<Gpu>(Range(0, 8), [=] RAJA_DEVICE(int i) {
        const double &cell = near[i];
        sum += cell; // expect: host-pointer-on-device
    });
    return sum.get();
}

double *waiting(int n) {
    double *a = managed(n);
    forall<Gpu>(Range(0, n), [=] RAJA_DEVICE(int i) { a[i] = 1; });
    a[0] = 0;
    forall<cuda_exec_async<256>>(Range(0, n), [=] RAJA_DEVICE(int i) { a[i] = 1; });
    a[0] = 0; // expect: host-access-before-sync
    return a;
}

template <class Outer, class Inner>
using Nest = KernelPolicy<
    statement::CudaKernel<statement::For<0, Outer, statement::For<1, Inner, statement::Lambda<0>>>>>;

double *nests(int n, int m, double *sums) {
    double *cells = managed(n * m);
    Grid a(cells, n, m);
    auto all = RAJA::make_tuple(Range(0, n), Range(0, m));
    using Rows = Nest<cuda_block_x_loop, seq_exec>;
    using Cells = Nest<cuda_block_x_loop, cuda_thread_x_loop>;
    kernel<Cells>(all, [=] RAJA_DEVICE(int i, int j) { a(i, j) += 1; });
    kernel<Rows>(all, [=] RAJA_DEVICE(int i, int j) { sums[i] += a(i, j); });
    kernel<Cells>(all, [=] RAJA_DEVICE(int i, int j) { sums[i] += a(i, j); }); // expect: global-memory-race
    kernel<Cells>(all, [=] RAJA_DEVICE(int i, int j) { a(i, j + 1) = 0; }); // expect: out-of-bounds
    return cells;
}

void teams(int n, double *a, double *sums) {
    using Launch = LaunchPolicy<cuda_launch_t<false>>;
    using Blocks = LoopPolicy<cuda_block_x_direct>;
    using Lanes = LoopPolicy<cuda_thread_x_loop>;
    LaunchParams shape(Teams(n), Threads(64));
    launch<Launch>(shape, [=] RAJA_HOST_DEVICE(LaunchContext context) {
        loop<Blocks>(context, Range(0, n), [&](int i) {
            RAJA_TEAM_SHARED double tile[64];
            loop<Lanes>(context, Range(0, 64), [&](int j) { tile[j] = a[64 * i + j]; });
            context.teamSync();
            loop<Lanes>(context, Range(0, 64), [&](int j) { a[64 * i + j] = tile[63 - j]; });
        });
    });
    launch<Launch>(shape, [=] RAJA_HOST_DEVICE(LaunchContext context) {
        loop<Blocks>(context, Range(0, n), [&](int i) {
            RAJA_TEAM_SHARED double tile[64];
            loop<Lanes>(context, Range(0, 64), [&](int j) { tile[j] = a[64 * i + j]; });
            loop<Lanes>(context, Range(0, 64), [&](int j) { a[64 * i + j] = tile[63 - j]; }); // expect: shared-memory-race
        });
    });
    launch<Launch>(shape, [=] RAJA_HOST_DEVICE(LaunchContext context) {
        loop<Blocks>(context, Range(0, n), [&](int i) {
            loop<Lanes>(context, Range(0, 64), [&](int j) { sums[i] += a[j]; }); // expect: global-memory-race
        });
    });
}

using statement::CudaKernel;
using statement::For;
using statement::Lambda;

double *several_lambdas(int n, int m, double *sums) {
    using Rows = KernelPolicy<CudaKernel<For<0, cuda_block_x_loop, Lambda<0, Segs<0>, Params<0>>,
                                             For<1, seq_exec, Lambda<1, Segs<1, 0>, Params<0>>>,
                                             Lambda<2, Segs<0>, Params<0>>>>>;
    double *cells = managed(n * m);
    Grid a(cells, n, m);
    auto all = RAJA::make_tuple(Range(0, n), Range(0, m));
    auto clear = [=] RAJA_DEVICE(int, double &sum) { sum = 0; };
    auto add = [=] RAJA_DEVICE(int j, int i, double &sum) { sum += a(i, j); };
    auto store = [=] RAJA_DEVICE(int i, double &sum) { sums[i] = sum; };
    kernel_param<Rows>(all, RAJA::make_tuple(0.0), clear, add, store);
    kernel_param<Rows>(all, RAJA::make_tuple(0.0), clear,
                       [=] RAJA_DEVICE(int j, int i, double &sum) { sum += a(i, j + 1); }, store); // expect: out-of-bounds
    kernel_param<Rows>(all, RAJA::make_tuple(0.0), [=] RAJA_DEVICE(int i, double &sum) { sum = sums[i + 1]; }, add,
                       [=] RAJA_DEVICE(int i, double &sum) { sums[i] = sum; }); // expect: global-memory-race
    return cells;
}

// The loop on the host launches one kernel for each row.
void sweep(int n, int m, double *cells) {
    using Sweep = KernelPolicy<For<0, seq_exec, CudaKernel<For<1, cuda_thread_x_loop, Lambda<0>>>>>;
    Grid a(cells, n, m);
    kernel<Sweep>(RAJA::make_tuple(Range(1, n), Range(1, m)), [=] RAJA_DEVICE(int i, int j) { a(i, j) = a(i - 1, j - 1); });
}

// Races between these lambdas are a gap.
void phases(double *a, double *b) {
    using Phases = KernelPolicy<CudaKernel<For<0, cuda_thread_x_loop, Lambda<0>>, statement::CudaSyncThreads,
                                           For<0, cuda_thread_x_loop, Lambda<1>>>>;
    auto all = RAJA::make_tuple(Range(0, 64));
    auto fill = [=] RAJA_DEVICE(int i) { a[i] = i; };
    kernel<Phases>(all, fill, [=] RAJA_DEVICE(int i) { b[i] = a[63 - i]; });
    kernel<Phases>(all, fill, [=] RAJA_DEVICE(int i) { b[0] += a[i]; }); // expect: global-memory-race
}

// So is all of a nest with a condition.
void conditional(double *a) {
    using Some = KernelPolicy<CudaKernel<For<0, cuda_thread_x_loop, statement::If<statement::Param<0>, Lambda<0>>>>>;
    kernel_param<Some>(RAJA::make_tuple(Range(0, 64)), RAJA::make_tuple(false), [=] RAJA_DEVICE(int i, bool) { a[0] = i; });
}
