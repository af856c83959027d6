// A stand-in for AMReX: the names, template arguments and layouts that the models rely on.
#pragma once
#include <vector>

#define AMREX_GPU_DEVICE __device__

namespace amrex {
template <class T, class Allocator = std::allocator<T>> struct Vector : std::vector<T, Allocator> {
    explicit Vector(size_t);
    T *dataPtr();
};
template <class T> struct ArenaAllocator {};
template <class T> struct ManagedArenaAllocator {};
template <class T, class Allocator> class PODVector {
    long words[3];

public:
    explicit PODVector(size_t);
    ~PODVector();
    T *data();
    T *begin();
    T &operator[](size_t);
};

namespace Gpu {
template <class T> using DeviceVector = PODVector<T, ArenaAllocator<T>>;
template <class T> using ManagedVector = PODVector<T, ManagedArenaAllocator<T>>;
constexpr struct HostToDevice {} hostToDevice;
template <class Source, class Target> void copy(HostToDevice, Source, Source, Target);
void streamSynchronize();
namespace Atomic {
template <class T> __device__ void AddNoRet(T *, T);
} // namespace Atomic
} // namespace Gpu

struct Arena {
    void *alloc(size_t);
    void free(void *);
};
Arena *The_Device_Arena();

struct IntVect {
    int along[3];
    explicit IntVect(int);
};
class Box {
    int low[3], high[3], centring;
};
Box grow(const Box &, int);
Box adjCellHi(const Box &, int);

template <class T> struct Array4 {
    T *p;
    long strides[3];
    int begin[3], end[3], ncomp;
    __host__ __device__ T &operator()(int, int, int) const;
    __host__ __device__ T &operator()(int, int, int, int) const;
};

template <class T> struct MultiArray4 {
    const Array4<T> *dp, *hp;
    __host__ __device__ const Array4<T> &operator[](int) const;
};

class FArrayBox {
    long words[8];

public:
    FArrayBox(const Box &, int, bool = true, bool = false, Arena * = nullptr);
    Array4<double> array();
};
struct Geometry {
    const double *CellSize() const;
};

class BoxArray { long words[2]; };
class DistributionMapping { long words[2]; };
struct MFInfo {
    long words[2];
    MFInfo();
};
class FabArrayBase {
    long words[8];
    IntVect n_grow;

public:
    IntVect nGrowVect() const;
};
class MFIter {
    long words[8];

public:
    explicit MFIter(const FabArrayBase &, unsigned char = 0);
    ~MFIter();
    bool isValid() const;
    void operator++();
    Box validbox() const;
    Box tilebox() const;
};
struct MultiFab : FabArrayBase {
    MultiFab(const BoxArray &, const DistributionMapping &, int, int, const MFInfo & = MFInfo());
    MultiArray4<double> arrays();
    void setVal(double);
    Array4<double> array(const MFIter &);
    Array4<const double> const_array(const MFIter &) const;
};

template <class... Any> void ParallelFor(Any &&...);
template <class... Any> void launch(Any &&...);
template <class... Any> __device__ void Loop(Any &&...);
template <class... Any> void LoopOnCpu(Any &&...);
} // namespace amrex
