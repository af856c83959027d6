// A stand-in for RAJA: the names, template arguments and sizes that the models rely on.
#pragma once
#include <cstddef>

#define RAJA_DEVICE __device__
#define RAJA_HOST_DEVICE __host__ __device__
#ifdef __CUDA_ARCH__
#define RAJA_TEAM_SHARED __shared__
#else
#define RAJA_TEAM_SHARED
#endif

namespace camp {
template <class...> struct list {};
template <class...> struct tuple { long words[4]; };
template <class... Any> tuple<Any...> make_tuple(Any...);
namespace resources {
struct Cuda {
    template <class T> T *allocate(size_t, int access = 1);
};
} // namespace resources
} // namespace camp

namespace RAJA {
using camp::make_tuple;
namespace resources = camp::resources;

namespace iteration_mapping {
struct Direct {};
struct StridedLoop {};
} // namespace iteration_mapping
namespace cuda {
template <int axis, int threads, int blocks> struct IndexGlobal {};
} // namespace cuda
namespace policy::sequential {
struct seq_exec {};
} // namespace policy::sequential
namespace policy::cuda {
template <int threads, bool is_async> struct cuda_exec_explicit {};
template <bool is_async> struct cuda_launch_explicit_t {};
template <class Mapping, int sync, class... Getters> struct cuda_indexer {};
} // namespace policy::cuda

using policy::sequential::seq_exec;
template <int threads> using cuda_exec = policy::cuda::cuda_exec_explicit<threads, false>;
template <int threads> using cuda_exec_async = policy::cuda::cuda_exec_explicit<threads, true>;
template <bool is_async> using cuda_launch_t = policy::cuda::cuda_launch_explicit_t<is_async>;
template <class Mapping, int threads, int blocks>
using along_x = policy::cuda::cuda_indexer<Mapping, 0, cuda::IndexGlobal<0, threads, blocks>>;
using cuda_block_x_direct = along_x<iteration_mapping::Direct, -1, 0>;
using cuda_block_x_loop = along_x<iteration_mapping::StridedLoop, -1, 0>;
using cuda_thread_x_loop = along_x<iteration_mapping::StridedLoop, 0, -1>;
struct cuda_reduce {};
struct cuda_atomic {};

template <class T> struct TypedRangeSegment {
    T ends[2];
    RAJA_HOST_DEVICE TypedRangeSegment(T, T);
};
template <class T> struct TypedRangeStrideSegment {
    long words[3];
    TypedRangeStrideSegment(T, T, T);
};

namespace detail {
template <int rank> struct LayoutBase_impl { long sizes[rank]; };
} // namespace detail
namespace internal {
template <class T, class Pointer, class Layout> class ViewBase {
    Pointer data;
    Layout layout;

public:
    template <class... Size> ViewBase(Pointer, Size...);
    template <class... Index> RAJA_HOST_DEVICE T &operator()(Index...) const;
};
} // namespace internal
template <int rank> using Layout = detail::LayoutBase_impl<rank>;
template <class T, class Shape> using View = internal::ViewBase<T, T *, Shape>;

template <class Policy, class T> struct ReduceSum {
    T value;
    explicit ReduceSum(T);
    RAJA_HOST_DEVICE ReduceSum(const ReduceSum &);
    RAJA_HOST_DEVICE void operator+=(const T &) const;
    T get();
};

namespace internal {
struct lambda_arg_seg_t {};
struct lambda_arg_param_t {};
template <class Kind, long which> struct LambdaArg {};
} // namespace internal
template <long... which>
using Segs = camp::list<internal::LambdaArg<internal::lambda_arg_seg_t, which>...>;
template <long... which>
using Params = camp::list<internal::LambdaArg<internal::lambda_arg_param_t, which>...>;

namespace statement {
struct CudaSyncThreads {};
template <int> struct Param {};
template <class Condition, class... Inner> struct If {};
template <int segment, class Policy, class... Inner> struct For {};
template <int which, class... Arguments> struct Lambda {};
template <class... Inner> struct CudaKernelExt {};
template <class... Inner> using CudaKernel = CudaKernelExt<Inner...>;
} // namespace statement
template <class...> struct KernelPolicy {};
template <class...> struct LaunchPolicy {};
template <class...> struct LoopPolicy {};

struct Teams {
    int value[3];
    Teams(int);
};
struct Threads {
    int value[3];
    Threads(int);
};
struct LaunchParams {
    int values[8];
    LaunchParams(Teams, Threads, size_t = 0);
};
struct LaunchContext {
    RAJA_HOST_DEVICE void teamSync();
};

template <class Policy, class... Any> void forall(Any &&...);
template <class Policy, class... Any> void kernel(Any &&...);
template <class Policy, class... Any> void kernel_param(Any &&...);
template <class Policy, class... Any> void launch(Any &&...);
template <class Policy, class... Any> RAJA_HOST_DEVICE void loop(Any &&...);
template <class Policy, class T> RAJA_HOST_DEVICE T atomicAdd(T *, T);
} // namespace RAJA
