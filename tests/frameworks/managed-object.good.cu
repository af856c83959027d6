// A lambda may capture `this` if the class puts its objects in managed memory.
// flags: -isystem tests/frameworks/include
// options: --ignore error-check
// heuristic: captured-this-is-on-host
#include <AMReX_MultiFab.H>

struct Level {
    double dt;
    void *operator new(size_t bytes);
    void advance(const amrex::Box &box, const amrex::Array4<double> &u) {
        amrex::ParallelFor(box, [=] AMREX_GPU_DEVICE(int i, int j, int k) { u(i, j, k) += dt; });
    }
};

// Or if the program makes one there.
struct Patch {
    double dt;
    void advance(const amrex::Box &box, const amrex::Array4<double> &u) {
        amrex::ParallelFor(box, [=] AMREX_GPU_DEVICE(int i, int j, int k) { u(i, j, k) += dt; });
    }
};

Patch *make_patch() {
    Patch *patch;
    cudaMallocManaged(&patch, sizeof(Patch));
    return patch;
}
