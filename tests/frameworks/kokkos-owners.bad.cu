// A view's memory ends with its last owner, and a DualView copies only from a side that is marked.
// flags: -isystem tests/frameworks/include
// options: --ignore error-check
#include <Kokkos_Core.hpp>
#include <Kokkos_DualView.hpp>
#include <map>
#include <memory>
#include <vector>

using namespace Kokkos;
using Line = View<double *>;

static void fill(double *p) {
    parallel_for(8, KOKKOS_LAMBDA(int i) { p[i] = 1; });
}

static Line made() {
    Line a("a", 8);
    parallel_for(8, KOKKOS_LAMBDA(int i) { a(i) = i; });
    return a;
}

void pointer_of_a_temporary() {
    double *p = made().data();
    parallel_for(8, KOKKOS_LAMBDA(int i) { p[i] += 1; }); // expect: use-after-free
}

void reassigned() {
    Line a = made();
    double *p = a.data();
    a = made();
    parallel_for(8, KOKKOS_LAMBDA(int i) { p[i] += 1; }); // expect: use-after-free
}

void unmanaged() {
    View<double *, MemoryTraits<Unmanaged>> loose = made();
    parallel_for(8, KOKKOS_LAMBDA(int i) { loose(i) += 1; }); // expect: use-after-free
}

struct Holder {
    Line cells;
};
void keep_elsewhere(const Line &);

template <class Keep> static double *kept(Keep keep) {
    Line a = made();
    keep(a);
    return a.data();
}

void other_owners(Holder &given, std::vector<Line> &given_list, int n) {
    Line copy, either, swapped, looped;
    Holder holder;
    std::vector<Line> list;
    std::map<int, Line> map;
    std::shared_ptr<Line> shared;
    fill(kept([&](Line &a) { copy = a; }));
    fill(kept([&](Line &a) { a = a, holder = Holder{a}; }));
    fill(kept([&](Line &a) { given.cells = a; }));
    fill(kept([&](Line &a) { list.push_back(a); }));
    fill(kept([&](Line &a) { given_list.push_back(a); }));
    fill(kept([&](Line &a) { map[n] = a; }));
    fill(kept([&](Line &a) { map.insert({n + 1, a}); }));
    fill(kept([&](Line &a) { shared = std::make_shared<Line>(a); }));
    fill(kept([&](Line &a) { keep_elsewhere(a); }));
    fill(kept([&](Line &a) { either = n ? a : copy; }));
    swapped = made();
    for (int step = 0; step < n; step++) {
        looped = made();
        std::swap(looped, swapped);
        fill(swapped.data());
    }
    fill(swapped.data());
}

void half_outlives_its_dual_view() {
    Line far;
    {
        DualView<double *> both("both", 8), copy = both;
        far = copy.view_device();
    }
    fill(far.data());
}

static void compute(DualView<double *> &both) {
    both.view_host()(0) = 1;
    both.modify_host();
    both.sync_device();
    auto far = both.view_device();
    parallel_for(8, KOKKOS_LAMBDA(int i) { far(i) += 1; });
}

double synced() {
    DualView<double *> both("both", 8);
    compute(both);
    both.modify_device();
    both.sync_device();
    both.sync<HostSpace>();
    return both.view_host()(0);
}

double not_synced() {
    DualView<double *> both("both", 8);
    compute(both);
    both.modify_device();
    return both.view_host()(0); // expect: unfetched-result
}

double not_marked() {
    DualView<double *> both("both", 8);
    compute(both);
    both.sync_host();
    return both.view_host()(0); // expect: unfetched-result
}
