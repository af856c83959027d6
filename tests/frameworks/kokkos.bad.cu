// Each function is one use of Kokkos, with a bug or without.
// flags: -isystem tests/frameworks/include
// options: --ignore error-check
#include <Kokkos_Core.hpp>
#include <Kokkos_DualView.hpp>
#include <vector>

using namespace Kokkos;
using Line = View<double *>;
using Grid = View<double **>;
using Member = TeamPolicy<>::member_type;
using Scratch = View<double *, ScratchMemorySpace<Cuda>, MemoryTraits<Unmanaged>>;

void host_pointer(int n) {
    std::vector<double> cells(n);
    double *p = cells.data();
    parallel_for(RangePolicy<Serial>(0, n), KOKKOS_LAMBDA(int i) { p[i] = 1; });
    parallel_for("fill", n, KOKKOS_LAMBDA(int i) { p[i] = 1; }); // expect: host-pointer-on-device
}

struct Solver {
    Line u;
    double dt;
    void copies() {
        parallel_for(u.extent(0), KOKKOS_CLASS_LAMBDA(int i) { u(i) += dt; });
    }
    void points() {
        parallel_for(9, KOKKOS_LAMBDA(int i) { u(i) = 0; }); // expect: host-pointer-on-device
    }
};

double mirrors(int n) {
    Line cells("cells", n);
    auto copy = create_mirror_view(cells);
    for (int i = 0; i < n; i++)
        copy(i) = i;
    deep_copy(cells, copy);
    parallel_for(n, KOKKOS_LAMBDA(int i) { cells(i) *= 2; });
    deep_copy(copy, cells);
    auto other = create_mirror_view_and_copy(HostSpace(), cells);
    parallel_for(n, KOKKOS_LAMBDA(int i) { other(i) = 0; }); // expect: host-pointer-on-device
    return copy(0) + cells(0);                               // expect: device-pointer-on-host
}

double given_view(Line cells, View<double *, HostSpace> near) {
    return near(0) + cells(0); // expect: device-pointer-on-host
}

void unmanaged(std::vector<double> &cells) {
    Line wrapped(cells.data(), 8);
    parallel_for(8, KOKKOS_LAMBDA(int i) { wrapped(i) = 0; }); // expect: host-pointer-on-device
}

void bounds(int n) {
    Line a("a", n), b("b", n);
    parallel_for(RangePolicy<>(1, n - 1), KOKKOS_LAMBDA(int i) { a(i) = b(i - 1) + b(i + 1); });
    parallel_for(n, KOKKOS_LAMBDA(int i) { a(i) = b(i + 1); }); // expect: out-of-bounds
}

void bounds_of_given_views(Line a, Line b, int n) {
    parallel_for(n, KOKKOS_LAMBDA(int i) { a(i) = b(i + 1); });
    parallel_for(b.extent(0), KOKKOS_LAMBDA(int i) { a(i) = b(i + 1); }); // expect: out-of-bounds
}

void two_dimensions(int n, int m) {
    Grid a("a", n, m), b("b", n, m);
    MDRangePolicy<Rank<2>> inner({1, 1}, {n - 1, m - 1}), all({0, 0}, {n, m});
    parallel_for(inner, KOKKOS_LAMBDA(int i, int j) { a(i, j) = b(i - 1, j) + b(i, j + 1); });
    parallel_for(all, KOKKOS_LAMBDA(int i, int j) { a(i, j) += 1; });
    parallel_for(all, KOKKOS_LAMBDA(int i, int j) { a(i, j) = b(i + 1, j); }); // expect: out-of-bounds
    parallel_for(all, KOKKOS_LAMBDA(int i, int j) { a(i, 0) += b(i, j); }); // expect: global-memory-race
}

void given_grids(Grid a, Grid b, int n, int m) {
    MDRangePolicy<Rank<2>> inner({1, 1}, {n, m});
    parallel_for(inner, KOKKOS_LAMBDA(int i, int j) { a(i, j) += b(i - 1, j); });
    parallel_for(inner, KOKKOS_LAMBDA(int i, int j) { a(i, j) = a(i - 1, j); }); // expect: global-memory-race
}

void fixed_extent(int n) {
    View<double *[3]> x("x", n);
    parallel_for(n, KOKKOS_LAMBDA(int i) { x(i, 2) = x(i, 0); });
    parallel_for(n, KOKKOS_LAMBDA(int i) { x(i, 3) = 0; }); // expect: out-of-bounds
}

void subviews() {
    Grid a("a", 10, 20);
    auto row = subview(a, 3, ALL);
    auto part = subview(a, Kokkos::make_pair(2, 6), 0);
    parallel_for(20, KOKKOS_LAMBDA(int j) { row(j) += 1; });
    parallel_for(4, KOKKOS_LAMBDA(int i) { part(i) += 1; });
    parallel_for(5, KOKKOS_LAMBDA(int i) { part(i) = 0; }); // expect: out-of-bounds
}

void races(int n, View<int *> bins) {
    Line a("a", n), total("total", 1);
    View<double *, MemoryTraits<Atomic>> safe = total;
    parallel_for(n, KOKKOS_LAMBDA(int i) { atomic_add(&total(0), a(i)); });
    parallel_for(n, KOKKOS_LAMBDA(int i) { safe(0) += a(i); });
    parallel_for(n, KOKKOS_LAMBDA(int i) { total(0) += a(i); }); // expect: global-memory-race
}

void reductions(int n) {
    Line a("a", n);
    double sum = 0, most = 0;
    parallel_reduce(n, KOKKOS_LAMBDA(int i, double &own) { own += a(i); }, sum);
    parallel_reduce(n, KOKKOS_LAMBDA(int i, double &own) { own = a(i); }, Max<double>(most));
    parallel_scan(n, KOKKOS_LAMBDA(int i, double &own, bool is_final) {
        own += a(i);
        if (is_final)
            a(i) = own;
    });
    if (sum > 0 && most > 0)
        a(0) = 1; // expect: device-pointer-on-host
}

double fences(int n) {
    View<double *, CudaUVMSpace> a("a", n);
    parallel_for(n, KOKKOS_LAMBDA(int i) { a(i) = 1; });
    fence();
    double first = a(0);
    parallel_for(n, KOKKOS_LAMBDA(int i) { a(i) = 2; });
    return first + a(0); // expect: host-access-before-sync
}

void uninitialized(int n) {
    Line a(view_alloc(WithoutInitializing, "a"), n), b("b", n);
    parallel_for(n, KOKKOS_LAMBDA(int i) { b(i) = a(i); }); // expect: uninitialized-device-memory
}

void teams(int n, int m) {
    Grid a("a", n, m);
    Line sums("sums", n);
    parallel_for(TeamPolicy<>(n, AUTO), KOKKOS_LAMBDA(const Member &team) {
        int i = team.league_rank();
        double sum = 0;
        parallel_reduce(TeamThreadRange(team, m), [&](int j, double &own) { own += a(i, j); }, sum);
        single(PerTeam(team), [&] { sums(i) += sum; });
    });
    parallel_for(TeamPolicy<>(n, 32), KOKKOS_LAMBDA(const Member &team) {
        int i = team.league_rank();
        parallel_for(TeamThreadRange(team, m), [&](int j) { sums(i) += a(i, j); }); // expect: global-memory-race
    });
}

void scratch(Grid a) {
    auto policy = TeamPolicy<>(8, 64).set_scratch_size(0, PerTeam(512));
    parallel_for(policy, KOKKOS_LAMBDA(const Member &team) {
        Scratch tile(team.team_scratch(0), 64);
        int i = team.league_rank();
        parallel_for(TeamThreadRange(team, 64), [&](int j) { tile(j) = a(i, j); });
        team.team_barrier();
        parallel_for(TeamThreadRange(team, 64), [&](int j) { a(i, j) = tile(63 - j); });
    });
    parallel_for(policy, KOKKOS_LAMBDA(const Member &team) {
        Scratch tile(team.team_scratch(0), 64);
        int i = team.league_rank();
        parallel_for(TeamThreadRange(team, 64), [&](int j) { tile(j) = a(i, j); });
        parallel_for(TeamThreadRange(team, 64), [&](int j) { a(i, j) = tile(63 - j); }); // expect: shared-memory-race
    });
}

struct Near {};
struct Far {};
struct Tagged {
    View<double *, HostSpace> near;
    Line far;
    KOKKOS_FUNCTION void operator()(Near, int i) const { near(i) = 0; }
    KOKKOS_FUNCTION void operator()(Far, int i) const { far(i + 1) = 0; } // expect: out-of-bounds
};

void tags() {
    Tagged both{View<double *, HostSpace>("near", 8), Line("far", 8)};
    parallel_for(RangePolicy<Serial, Near>(0, 8), both);
    parallel_for(RangePolicy<Far>(0, 8), both);
}

struct OnHost {
    using execution_space = Serial;
    double *cells;
    KOKKOS_FUNCTION void operator()(int i) const { cells[i] = 0; }
};

void functor_names_its_space() {
    double cells[8];
    parallel_for(8, OnHost{cells});
}

void dual_views(int n) {
    DualView<double *> both("both", n);
    auto near = both.view_host();
    auto far = both.view_device();
    near(0) = 1;
    both.modify_host();
    both.sync_device();
    parallel_for(n, KOKKOS_LAMBDA(int i) { far(i) += 1; });
    parallel_for(n, KOKKOS_LAMBDA(int i) { far(i + 1) = 1; }); // expect: out-of-bounds
    parallel_for(n, KOKKOS_LAMBDA(int i) { near(i) += 1; });   // expect: host-pointer-on-device
}

double half_of_a_dual_view(int n) {
    DualView<double *> both("both", n);
    return both.h_view(0) + both.d_view(0); // expect: device-pointer-on-host
}

void resized(int n) {
    Line a("a", n);
    resize(a, 2 * n);
    parallel_for(2 * n, KOKKOS_LAMBDA(int i) { a(i) = 0; });
}

void copies(int n) {
    Line a("a", n), b("b", n), shorter("shorter", n - 1);
    deep_copy(b, a);
    deep_copy(shorter, a); // expect: copy-overrun
}

int main() {
    Line cells("cells", 100);
    auto copy = create_mirror_view(cells);
    copy(0) = 1;
    deep_copy(cells, copy);
    parallel_for(100, KOKKOS_LAMBDA(int i) { cells(i) += 1; });
    fence();
    return copy(0) != 2; // expect: unfetched-result
}
