// Kokkos is built with CudaSpace as unified memory, so the host may use a view after a fence.
// flags: -isystem tests/frameworks/include -DKOKKOS_ENABLE_IMPL_CUDA_UNIFIED_MEMORY
// options: --ignore error-check
#include <Kokkos_Core.hpp>
#include <Kokkos_DualView.hpp>

using namespace Kokkos;

double given(View<double *> cells, View<double *, Cuda> named) { return cells(0) + named(0); }

double fences(int n) {
    View<double *> a("a", n);
    a(0) = 1;
    parallel_for(n, KOKKOS_LAMBDA(int i) { a(i) += 1; });
    fence();
    double first = a(0);
    parallel_for(n, KOKKOS_LAMBDA(int i) { a(i) = 2; });
    return first + a(0); // expect: host-access-before-sync
}

double dual_view(int n) {
    DualView<double *> both("both", n);
    return both.view_device()(0);
}

double named_space(View<double *, CudaSpace> far) {
    return far(0);
}
