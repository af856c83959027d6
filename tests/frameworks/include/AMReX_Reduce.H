// A stand-in for AMReX's reductions.
#pragma once

namespace amrex {
template <class T> struct GpuTuple {
    T value;
    __host__ __device__ GpuTuple(const T &);
};
struct ReduceOpSum {};
template <class... Operations> struct ReduceOps {
    template <class... Any> void eval(Any &&...);
};
template <class T> struct ReduceData {
    using Type = GpuTuple<T>;
    template <class Operations> explicit ReduceData(Operations &);
};
} // namespace amrex
