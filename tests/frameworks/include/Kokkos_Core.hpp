// A stand-in for Kokkos: the names, template arguments and sizes that the models rely on.
#pragma once
#include <cstddef>
#include <string>

#define KOKKOS_FUNCTION __host__ __device__
#define KOKKOS_LAMBDA [=] __host__ __device__
#define KOKKOS_CLASS_LAMBDA [ =, *this ] __host__ __device__

namespace Kokkos {
struct HostSpace {};
struct CudaSpace {
#ifdef KOKKOS_ENABLE_IMPL_CUDA_UNIFIED_MEMORY
    template <class Space> void *allocate(const Space &, size_t) const;
#endif
};
struct CudaUVMSpace {};
struct Cuda {
#ifdef KOKKOS_ENABLE_CUDA_UVM
    using memory_space = CudaUVMSpace;
#else
    using memory_space = CudaSpace;
#endif
};
struct Serial {};
struct LayoutLeft {};
struct LayoutStride {};
template <class> struct ScratchMemorySpace { void *cursor; };
enum { Unmanaged = 1, Atomic = 4 };
template <unsigned> struct MemoryTraits {};
template <unsigned> struct Rank {};
struct ALL_t {};
struct AUTO_t {};
template <class A, class B> struct pair { A first; B second; };
template <class A, class B> pair<A, B> make_pair(A, B);

namespace Impl {
struct WithoutInitializing_t {};
template <class...> struct ViewCtorProp { std::string label; };
template <class T> struct AtomicDataElement {
    T *cell;
    KOKKOS_FUNCTION void operator+=(T) const;
};
template <class T, class...> struct Reference { using type = T &; };
template <class T> struct Reference<T, MemoryTraits<Atomic>> { using type = AtomicDataElement<T>; };
struct CudaTeamMember {
    KOKKOS_FUNCTION int league_rank() const;
    KOKKOS_FUNCTION void team_barrier() const;
    KOKKOS_FUNCTION const ScratchMemorySpace<Cuda> &team_scratch(int) const;
};
struct TeamThreadRangeBoundariesStruct { long words[2]; };
struct ThreadSingleStruct { void *team; };
} // namespace Impl

constexpr ALL_t ALL;
constexpr AUTO_t AUTO;
constexpr Impl::WithoutInitializing_t WithoutInitializing;
Impl::ViewCtorProp<Impl::WithoutInitializing_t, std::string> view_alloc(Impl::WithoutInitializing_t,
                                                                        const char *);

template <class Data, class... Properties> class View {
    long words[3];

public:
    KOKKOS_FUNCTION View();
    KOKKOS_FUNCTION View(const View &);
    template <class... Other> View(const View<Data, Other...> &);
    KOKKOS_FUNCTION View(const ScratchMemorySpace<Cuda> &, const LayoutLeft &);
    template <class First> KOKKOS_FUNCTION View(const First &, size_t, size_t = ~0UL);
    KOKKOS_FUNCTION ~View();
    KOKKOS_FUNCTION View &operator=(const View &);
    template <class... Index>
    KOKKOS_FUNCTION typename Impl::Reference<double, Properties...>::type operator()(Index...) const;
    KOKKOS_FUNCTION size_t extent(int) const;
    KOKKOS_FUNCTION double *data() const;
};

template <class Data> View<Data, LayoutLeft, HostSpace> create_mirror_view(const View<Data> &);
template <class Data>
View<Data, LayoutLeft, HostSpace> create_mirror_view_and_copy(HostSpace, const View<Data> &);
template <class A, class B> View<double *, LayoutStride> subview(const View<double **> &, A, B);
template <class Target, class Source> void deep_copy(const Target &, const Source &, void * = nullptr);
template <class Data> void resize(View<Data> &, size_t);

template <class...> struct RangePolicy {
    long words[4];
    RangePolicy(long, long);
};
template <class...> struct MDRangePolicy {
    long words[4];
    MDRangePolicy(const int (&)[2], const int (&)[2]);
};
template <class...> struct TeamPolicy {
    using member_type = Impl::CudaTeamMember;
    long words[4];
    TeamPolicy(int, int);
    TeamPolicy(int, AUTO_t);
    TeamPolicy &set_scratch_size(int, int);
};
template <class T> struct Max {
    long words[3];
    Max(T &);
};

int PerTeam(int);
KOKKOS_FUNCTION Impl::ThreadSingleStruct PerTeam(const Impl::CudaTeamMember &);
KOKKOS_FUNCTION Impl::TeamThreadRangeBoundariesStruct TeamThreadRange(const Impl::CudaTeamMember &,
                                                                      int);
template <class... Any> KOKKOS_FUNCTION void parallel_for(Any &&...);
template <class... Any> KOKKOS_FUNCTION void parallel_reduce(Any &&...);
template <class... Any> KOKKOS_FUNCTION void parallel_scan(Any &&...);
template <class... Any> KOKKOS_FUNCTION void single(Any &&...);
template <class T> KOKKOS_FUNCTION void atomic_add(T *, T);
void fence();
} // namespace Kokkos
