// A stand-in for Kokkos's DualView.
#pragma once
#include <Kokkos_Core.hpp>

namespace Kokkos {
template <class Data> struct DualView {
    View<unsigned[2], HostSpace> modified_flags;
    View<Data> d_view;
    View<Data, HostSpace> h_view;

    DualView(const std::string &, size_t);
    View<Data> view_device() const;
    const View<Data, HostSpace> &view_host() const;
    void modify_host();
    void modify_device();
    void sync_device();
    void sync_host();
    template <class Space> void sync();
};
} // namespace Kokkos
