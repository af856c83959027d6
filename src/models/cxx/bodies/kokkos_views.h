// Models of Kokkos's views, and of what makes, slices and copies them. Their owners are not
// counted, so their memory is never released.
#pragma once
#pragma clang system_header

#include "parallel.h"

namespace __cudalint {

// The memory that a pack of properties names first. A view's last one is the memory that its
// execution space prefers, and CudaSpace has an argument if it is unified (lower/implied.c).
constexpr space kokkos_space(any &properties) {
    any &memory = find_type("Kokkos::*Space", 0, properties);
    if (memory.is("Kokkos::CudaSpace") && count(template_arguments(memory)))
        return in_managed;
    if (!memory.is("void"))
        return memory.is("Kokkos::CudaSpace")             ? in_device
               : memory.is("Kokkos::HostSpace")           ? in_host
               : memory.is("Kokkos::CudaUVMSpace")        ? in_managed
               : memory.is("Kokkos::CudaHostPinnedSpace") ? in_pinned
                                                          : in_unknown;
    if (!find_type("Kokkos::@(Serial|OpenMP|Threads|Experimental::HPX)", 0, properties).is("void"))
        return in_host;
    return in_unknown;
}

struct MODEL("Kokkos::View") kokkos_view {
    void *data;
    long shape;

    static constexpr any &constructor(any &self, any &first, any &others) {
        if (first.is("void"))
            return set(self, nullptr, shape_for(self, 0));
        if (first.is("Kokkos::View"))
            return slice(self, first, others);
        if (first.is("Kokkos::ScratchMemorySpace"))
            return make(self, scratch_space(first), false, others);
        bool has_letters = first.inner().is("integer") && first.inner().size() == 1;
        if (first.is("pointer") && !has_letters)
            return set(self, first.as<void *>(), shape_given(self, others));
        bool is_label =
            first.is("array std::basic_string") || (first.is("pointer") && scalar(self).size() > 1);
        if (!is_label &&
            (!first.is("Kokkos::Impl::ViewCtorProp") || wraps(template_arguments(first))))
            return decline();
        bool is_raw = !find_type("Kokkos::Impl::WithoutInitializing_t", 0, first).is("void");
        wait();
        return make(self, space_of(self), !is_raw, others);
    }
    MODEL("operator=") static constexpr any &assign(any &self, any &source) {
        return source.is("Kokkos::View") ? slice(self, source, nothing()) : decline();
    }
    MODEL("operator() operator[] access") static constexpr any &at(any &self, any &indices) {
        long shape = shape_of(self);
        any &type = scalar(self);
        void *address = element(type.size(), data_of(self, shape), shape, integers(indices));
        if (!result().is("Kokkos::Impl::AtomicDataElement"))
            return type.at(address);
        forget(address, type.size());
        return nothing();
    }
    MODEL("extent extent_int") static constexpr long extent(any &self, long axis) {
        return is_known(axis) && axis >= dimensions(self) ? 1 : count_of(shape_of(self), axis);
    }
    static constexpr long size(any &self) { return elements_in(shape_of(self)); }
    static constexpr long span(any &self) { return span_of(shape_of(self)); }
    MODEL("data") static constexpr void *pointer(any &self) {
        return data_of(self, shape_of(self));
    }
    constexpr bool is_allocated() { return data != nullptr; }
    MODEL("destructor label use_count layout span_is_contiguous stride_?")
    static constexpr any &change_nothing() { return nothing(); }

    // The first template argument is a type such as `double **[3]`.
    static constexpr any &innermost(any &type) {
        return type.is("pointer array") ? innermost(type.inner()) : type;
    }
    static constexpr long depth(any &type) {
        return type.is("pointer array") ? 1 + depth(type.inner()) : 0;
    }
    static constexpr any &scalar(any &self) { return innermost(self.part(0)); }
    static constexpr long dimensions(any &self) { return depth(self.part(0)); }
    static constexpr any &properties(any &self) { return rest(1, template_arguments(self)); }
    static constexpr space space_of(any &self) { return kokkos_space(properties(self)); }
    static constexpr bool is_strided(any &self) {
        return !find_type("Kokkos::LayoutStride", 0, properties(self)).is("void");
    }
    static constexpr bool wraps(any &properties) {
        return count(properties) && (properties.is("pointer") || wraps(rest(1, properties)));
    }
    static constexpr space scratch_space(any &scratch) {
        return is_on_device() && is_known(word_of(scratch)) ? (space)word_of(scratch) : in_unknown;
    }

    // The extents that are not part of the type come first, and are taken from `given`.
    static constexpr long dynamic_extents(any &type, long given) {
        if (type.is("array"))
            return dynamic_extents(type.inner(), given);
        if (!type.is("pointer"))
            return 0;
        long extents = dynamic_extents(type.inner(), given);
        long extent = length(given) == 0 ? 0 : item(given, length(extents));
        return join(extents, is_known(extent) && extent < 0 ? 0 : extent);
    }
    static constexpr long all_extents(any &type, long extents) {
        return type.is("array") ? all_extents(type.inner(), join(extents, type.length())) : extents;
    }
    static constexpr long shape_for(any &self, long given) {
        long extents = all_extents(self.part(0), dynamic_extents(self.part(0), given));
        any &layout = find_type("Kokkos::Layout*", 0, properties(self));
        bool is_left = layout.is("void") ? space_of(self) != in_host : layout.is("*Left");
        return dense_shape(extents, is_left);
    }
    // An object such as a layout may take the place of the extents.
    static constexpr long shape_given(any &self, any &extents) {
        return extents.is("record") ? unknown() : shape_for(self, integers(extents));
    }
    static constexpr long shape_of(any &self) {
        long kept = self.view<kokkos_view>().shape;
        if (length(kept) >= 0)
            return kept;
        return is_strided(self) ? shape_with_rank(kept, dimensions(self), true)
                                : shape_for(self, kept);
    }
    // A view that comes from elsewhere has the memory that its type says.
    static constexpr void *data_of(any &self, long shape) {
        kokkos_view &view = self.view<kokkos_view>();
        if (length(view.shape) >= 0)
            return view.data;
        return adopt(space_of(self), is_strided(self) ? -1 : elements_in(shape), view.data,
                     scalar(self), self);
    }

    static constexpr any &set(any &self, void *data, long shape) {
        self.view<kokkos_view>().data = data;
        self.view<kokkos_view>().shape = shape;
        return self;
    }
    static constexpr any &make(any &self, space where, bool is_initialized, any &extents) {
        return allocate_for(self, where, is_initialized, shape_given(self, extents));
    }
    static constexpr any &allocate_for(any &self, space where, bool is_initialized, long shape) {
        long total = length(shape) < 0 ? -1 : elements_in(shape);
        return set(self, storage(where, total, is_initialized, scalar(self), self), shape);
    }

    // Each of the slices is an index, a pair or `ALL`. With none, all of the source is taken.
    static constexpr any &slice(any &target, any &source, any &slices) {
        long shape = shape_of(source);
        char *data = (char *)data_of(source, shape);
        return count(slices) ? narrow(target, data, shape, 0, 0, slices) : set(target, data, shape);
    }
    static constexpr any &narrow(any &target, char *data, long shape, long axis, long kept,
                                 any &slices) {
        if (axis >= rank_of(shape))
            return set(target, data, kept);
        any &slice = pick(axis, slices);
        long first = 0, total = count_of(shape, axis), stride = stride_of(shape, axis);
        if (slice.is("integer")) {
            first = slice.as<long>();
        } else if (slice.is("*::pair")) {
            first = slice.part(0).as<long>();
            total = slice.part(1, slice.size() / 2).as<long>() - first;
        }
        return narrow(target, data + first * stride * scalar(target).size(), shape, axis + 1,
                      slice.is("integer") ? kept : join(kept, 0, total, stride), slices);
    }
    static constexpr long extents_of(long shape, long rank) {
        return rank > 0 ? join(extents_of(shape, rank - 1), count_of(shape, rank - 1)) : 0;
    }
    static constexpr any &mirror(any &target, any &source, bool may_share) {
        space where = space_of(target);
        if (where == in_unknown || space_of(source) == in_unknown)
            return decline();
        if (may_share && where == space_of(source))
            return slice(target, source, nothing());
        long shape = shape_of(source);
        long dense = shape_for(target, extents_of(shape, rank_of(shape)));
        return allocate_for(target, where, true, is_strided(target) ? unknown() : dense);
    }

    static constexpr bool is_dense(long shape) {
        long holes = span_of(shape) - elements_in(shape);
        return is_known(holes) && holes == 0;
    }
    // Only a copy between views that are laid out alike is followed byte by byte.
    static constexpr void copy(any &target, any &source, bool waits) {
        long to_shape = shape_of(target), size = scalar(target).size();
        void *to = data_of(target, to_shape);
        if (!source.is("Kokkos::View"))
            return forget(to, span_of(to_shape) * size);
        long shape = shape_of(source);
        void *from = data_of(source, shape);
        if (is_known(to == from) && to == from)
            return;
        if (!is_dense(shape) || !is_dense(to_shape) || scalar(source).size() != size ||
            !is_ordered_alike(shape, to_shape)) {
            escape(from);
            forget(to, span_of(to_shape) * size);
        } else if (waits) {
            copy_memory(to, from, elements_in(shape) * size, any_direction);
        } else {
            copy_later(to, from, elements_in(shape) * size, any_direction);
        }
    }
    static constexpr bool is_one(long number) { return is_known(number) && number == 1; }
    static constexpr bool is_ordered_alike(long one, long other) {
        return rank_of(one) < 2 || is_one(stride_of(one, 0)) == is_one(stride_of(other, 0));
    }
};

// Its last two members are its views for the device and for the host, and users name them. Which of
// the two is newer is not followed.
struct MODEL("Kokkos::DualView") kokkos_dual_view {
    static constexpr any &constructor(any &self, any &first, any &extents) {
        if (first.is("Kokkos::DualView") && extents.is("void") && first.size() == self.size()) {
            half(self, 0) = half(first, 0);
            half(self, 1) = half(first, 1);
            return self;
        }
        space where = kokkos_view::space_of(self);
        if (!first.is("std::basic_string") || !extents.is("integer") ||
            (where != in_device && where != in_managed))
            return decline();
        long shape = kokkos_view::shape_given(self, extents), total = elements_in(shape);
        half(self, 0).data = storage(where, total, true, kokkos_view::scalar(self), self);
        half(self, 1).data = where == in_managed
                                 ? half(self, 0).data
                                 : storage(in_host, total, true, kokkos_view::scalar(self), self);
        half(self, 0).shape = half(self, 1).shape = shape;
        wait();
        return self;
    }
    MODEL("view view_host view_device") static constexpr any &give_view(any &self) {
        any &type = result().is("pointer") ? result().inner() : result();
        space where = kokkos_view::space_of(type);
        if (!type.is("Kokkos::View") || where == in_unknown)
            return decline();
        return type.at(&half(self, where == in_host));
    }
    MODEL("extent extent_int") static constexpr long extent(any &self, long axis) {
        long kept = half(self, 0).shape;
        if (is_known(axis) && axis >= kokkos_view::dimensions(self))
            return 1;
        return count_of(length(kept) >= 0 ? kept : kokkos_view::shape_for(self, kept), axis);
    }
    MODEL("sync sync_host sync_device") static constexpr void sync(any &self) {
        wait();
        escape(half(self, 0).data); // it may be fetched
        escape(half(self, 1).data);
        forget(half(self, 0).data, -1);
        forget(half(self, 1).data, -1);
    }
    MODEL("destructor modify* need_sync* clear_sync_state")
    static constexpr any &change_nothing() { return nothing(); }

    // The flags before them take 16 or 24 bytes.
    static constexpr kokkos_view &half(any &self, long which) {
        long size = (self.size() - 16) / 16 * 8;
        return *(kokkos_view *)((char *)self.address() + self.size() - (2 - which) * size);
    }
};

struct MODEL("Kokkos") kokkos_view_functions {
    static constexpr any &subview(any &source, any &slices) {
        return source.is("Kokkos::View") && slices.is("integer *::pair *ALL_t")
                   ? kokkos_view::slice(result(), source, slices)
                   : decline();
    }
    // Spaces and properties may come before the view, and a label after it.
    static constexpr any &view_among(any &operands) {
        return operands.is("void Kokkos::View") ? operands : view_among(rest(1, operands));
    }
    static constexpr any &mirror(bool may_share, any &source) {
        return source.is("void") ? decline() : kokkos_view::mirror(result(), source, may_share);
    }
    static constexpr any &create_mirror(any &operands) {
        return mirror(false, view_among(operands));
    }
    static constexpr any &create_mirror_view(any &operands) {
        return mirror(true, view_among(operands));
    }
    static constexpr any &create_mirror_view_and_copy(any &operands) {
        any &made = mirror(true, view_among(operands));
        if (!made.is("void"))
            deep_copy(made, view_among(operands), nothing());
        return made;
    }
    // One that is given an execution space first does not wait. A last pointer only picks the
    // overload.
    static constexpr any &deep_copy(any &first, any &second, any &third) {
        bool waits = third.is("void pointer");
        any &target = waits ? first : second, &source = waits ? second : third;
        if (!target.is("Kokkos::View") || !source.is("Kokkos::View integer real")) {
            wait();
            return decline();
        }
        if (waits)
            wait();
        kokkos_view::copy(target, source, waits);
        if (waits)
            wait();
        return nothing();
    }
    MODEL("resize realloc") static constexpr any &resize(any &operands) {
        any &view = view_among(operands);
        wait();
        if (view.is("void"))
            return decline();
        // The old memory stays if the extents are the same, so what it holds may be read later.
        escape(view.view<kokkos_view>().data);
        return kokkos_view::make(view, kokkos_view::space_of(view), true, rest(1, view));
    }
    // The size may follow a label.
    static constexpr void *kokkos_malloc(any &operands) {
        return storage(kokkos_space(template_arguments()), pick(-1, operands).as<long>(), false,
                       result().inner(), nothing());
    }
    static constexpr void kokkos_free(void *data) {
        wait();
        release_storage(data);
    }
};

} // namespace __cudalint
