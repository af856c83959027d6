// A stand-in for Kokkos's DualView.
#pragma once
#include <Kokkos_Core.hpp>

namespace Kokkos {
template <class Data> struct DualView {
    View<unsigned[2], HostSpace> modified_flags;
    View<Data> d_view;
    View<Data, HostSpace> h_view;

    DualView(const std::string &, size_t);
    const View<Data> &view_device() const;
    const View<Data, HostSpace> &view_host() const;
    void modify_host();
    void sync_device();
};
} // namespace Kokkos
