// Each function is one use of AMReX, with a bug or without.
// flags: -isystem tests/frameworks/include
// options: --ignore error-check
// heuristic: captured-this-is-on-host
#include <AMReX_MultiFab.H>
#include <AMReX_Reduce.H>

using namespace amrex;

void vectors(int n) {
    Vector<double> near(n);
    Gpu::DeviceVector<double> far(n);
    Gpu::copy(Gpu::hostToDevice, near.begin(), near.end(), far.begin());
    double *p = near.dataPtr(), *q = far.data();
    ParallelFor(n, [=] AMREX_GPU_DEVICE(int i) { q[i] += 1; });
    ParallelFor(n, [=] AMREX_GPU_DEVICE(int i) { q[i + 1] = 1; }); // expect: out-of-bounds
    ParallelFor(n, [=] AMREX_GPU_DEVICE(int i) { p[i] = 1; });     // expect: host-pointer-on-device
    Gpu::streamSynchronize();
    far[0] = 1; // expect: device-pointer-on-host
}

double waiting(int n) {
    Gpu::ManagedVector<double> cells(n);
    double *p = cells.data();
    ParallelFor(n, [=] AMREX_GPU_DEVICE(int i) { p[i] = 1; });
    Gpu::streamSynchronize();
    double first = cells[0];
    ParallelFor(n, [=] AMREX_GPU_DEVICE(int i) { p[i] = 2; });
    return first + cells[0]; // expect: host-access-before-sync
}

struct Level {
    double dt;
    void copies(const Box &box, const Array4<double> &u) {
        double step = dt;
        ParallelFor(box, [=] AMREX_GPU_DEVICE(int i, int j, int k) { u(i, j, k) += step; });
    }
    void points(const Box &box, const Array4<double> &u) {
        ParallelFor(box, [=] AMREX_GPU_DEVICE(int i, int j, int k) { u(i, j, k) += dt; }); // expect: host-pointer-on-device
    }
};

void races(const Box &box, const Array4<double> &u, const Array4<const double> &v, double *sum) {
    ParallelFor(box, 3, [=] AMREX_GPU_DEVICE(int i, int j, int k, int n) { u(i, j, k, n) += v(i - 1, j, k, n); });
    ParallelFor(box, [=] AMREX_GPU_DEVICE(int i, int j, int k) { Gpu::Atomic::AddNoRet(sum, v(i, j, k)); });
    ParallelFor(box, [=] AMREX_GPU_DEVICE(int i, int j, int k) { *sum += v(i, j, k); }); // expect: global-memory-race
    ParallelFor(box, [=] AMREX_GPU_DEVICE(int i, int j, int k) { u(i, j, k) = u(i - 1, j, k); }); // expect: global-memory-race
}

void fused(const Box &one, const Box &other, const Array4<double> &u) {
    double factors[2] = {1, 2}, *factor = factors;
    ParallelFor(one, other, [=] AMREX_GPU_DEVICE(int i, int j, int k) { u(i, j, k) = 0; },
                [=] AMREX_GPU_DEVICE(int i, int j, int k) { u(i, j, k) = *factor; }); // expect: host-pointer-on-device
}

void ghost_cells(const BoxArray &boxes, const DistributionMapping &owners) {
    MultiFab wide(boxes, owners, 2, 1), narrow(boxes, owners, 2, 0);
    wide.setVal(0.0);
    for (MFIter tile(narrow); tile.isValid(); ++tile) {
        const Box &box = tile.validbox();
        auto w = wide.array(tile), n = narrow.array(tile);
        ParallelFor(box, [=] AMREX_GPU_DEVICE(int i, int j, int k) { n(i, j, k) = w(i - 1, j, k + 1); });
        ParallelFor(grow(box, 1), [=] AMREX_GPU_DEVICE(int i, int j, int k) { w(i, j, k, 1) = 0; });
        ParallelFor(box, [=] AMREX_GPU_DEVICE(int i, int j, int k) { w(i, j, k) = n(i, j + 1, k); }); // expect: out-of-bounds
        ParallelFor(box, [=] AMREX_GPU_DEVICE(int i, int j, int k) { w(i, j, k, 2) = 0; }); // expect: out-of-bounds
        LoopOnCpu(box, [=](int i, int j, int k) { n(i, j, k) = 0; }); // expect: device-pointer-on-host
    }
}

void given_fabs(MultiFab &one, const MultiFab &other) {
    for (MFIter tile(one); tile.isValid(); ++tile) {
        auto a = one.array(tile);
        auto b = other.const_array(tile);
        ParallelFor(tile.tilebox(), [=] AMREX_GPU_DEVICE(int i, int j, int k) { a(i, j, k, 4) += b(i - 2, j, k); });
    }
}

void reductions(const Box &box) {
    double weights[1] = {1}, *weight = weights;
    ReduceOps<ReduceOpSum> operations;
    ReduceData<double> data(operations);
    using Tuple = ReduceData<double>::Type;
    operations.eval(box, data, [=] AMREX_GPU_DEVICE(int, int, int) -> Tuple { return {*weight}; }); // expect: host-pointer-on-device
}

void arenas(int n) {
    auto *cells = (double *)The_Device_Arena()->alloc(n * sizeof(double));
    ParallelFor(n, [=] AMREX_GPU_DEVICE(int i) { cells[i] = 0; });
    Gpu::streamSynchronize();
    The_Device_Arena()->free(cells);
    ParallelFor(n, [=] AMREX_GPU_DEVICE(int i) { cells[i] = 0; }); // expect: use-after-free
}

void boundary(const Box &box, const Array4<double> &u) {
    ParallelFor(adjCellHi(box, 0), [=] AMREX_GPU_DEVICE(int i, int j, int k) { u(i, j, k) = u(i - 1, j, k); });
}

void temporary(const Box &box) {
    FArrayBox slopes(grow(box, 1), 1);
    auto s = slopes.array();
    ParallelFor(box, [=] AMREX_GPU_DEVICE(int i, int j, int k) { s(i + 1, j, k) = 0; });
    ParallelFor(box, [=] AMREX_GPU_DEVICE(int i, int j, int k) { s(i - 2, j, k) = 0; }); // expect: out-of-bounds
}

void cell_size(const Box &box, const Array4<double> &u, const Geometry &geometry) {
    const double *dx = geometry.CellSize();
    ParallelFor(box, [=] AMREX_GPU_DEVICE(int i, int j, int k) { u(i, j, k) = dx[0]; }); // expect: host-pointer-on-device
}

void whole_fabs(const BoxArray &boxes, const DistributionMapping &owners, double *sums) {
    MultiFab wide(boxes, owners, 2, 1), narrow(boxes, owners, 2, 0);
    auto w = wide.arrays(), n = narrow.arrays();
    ParallelFor(wide, wide.nGrowVect(), 2, [=] AMREX_GPU_DEVICE(int b, int i, int j, int k, int c) { w[b](i, j, k, c) = 1; });
    ParallelFor(narrow, [=] AMREX_GPU_DEVICE(int b, int i, int j, int k) { n[b](i, j, k) = w[b](i - 1, j, k); });
    ParallelFor(wide, IntVect(1), [=] AMREX_GPU_DEVICE(int b, int i, int j, int k) { n[b](i, j, k) = 0; }); // expect: out-of-bounds
    ParallelFor(wide, [=] AMREX_GPU_DEVICE(int b, int i, int j, int k) { w[b](i, j, k) = w[b](i - 1, j, k); }); // expect: global-memory-race
    ParallelFor(wide, [=] AMREX_GPU_DEVICE(int b, int i, int j, int k) { sums[b] += w[b](i, j, k); }); // expect: global-memory-race
}

void given_whole_fabs(MultiFab &one, MultiFab &other, int first) {
    auto a = one.arrays(), b = other.arrays();
    ParallelFor(one, IntVect(2), [=] AMREX_GPU_DEVICE(int n, int i, int j, int k) { a[n](i, j, k, 3) += b[n](i - 1, j, k); });
    ParallelFor(one, [=] AMREX_GPU_DEVICE(int n, int i, int j, int k) { a[n](i, j, k) = a[first](i - 1, j, k); });
}

void launched_boxes(const Box &box, double *sum) {
    FArrayBox cells(box, 1);
    auto u = cells.array();
    launch(box, [=] AMREX_GPU_DEVICE(const Box &own) { Loop(own, [=](int i, int j, int k) { u(i, j, k) += 1; }); });
    launch(box, [=] AMREX_GPU_DEVICE(const Box &own) { Loop(own, [=](int i, int j, int k) { u(i, j + 1, k) = 1; }); }); // expect: out-of-bounds
    launch(box, [=] AMREX_GPU_DEVICE(const Box &own) { Loop(own, [=](int i, int j, int k) { *sum += u(i, j, k); }); }); // expect: global-memory-race
}

void launched_threads(cudaStream_t stream) {
    Gpu::DeviceVector<double> cells(256);
    double *p = cells.data();
    launch(256, [=] AMREX_GPU_DEVICE(int i) { p[i] = 0; });
    launch(257, [=] AMREX_GPU_DEVICE(int i) { p[i] = 0; }); // expect: out-of-bounds
    launch(4, 64, stream, [=] AMREX_GPU_DEVICE() { p[blockIdx.x * 64 + threadIdx.x] += 1; });
    launch(4, 64, stream, [=] AMREX_GPU_DEVICE() { p[threadIdx.x] += 1; }); // expect: global-memory-race
}
