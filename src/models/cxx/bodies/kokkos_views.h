// Models of Kokkos's views, and of what makes, slices and copies them.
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

// The views that share an allocation. A view points to this with its third word, if it has one.
// Unmanaged views and copies on the device are not counted, as in Kokkos.
struct kokkos_owners {
    long total;
    void *data;

    static constexpr bool has_room(any &view) { return view.size() >= 24; }
    static constexpr kokkos_owners *&slot(any &view) {
        return ((kokkos_owners **)view.address())[2];
    }
    static constexpr kokkos_owners *of(any &view) {
        return has_room(view) && !is_on_device() ? slot(view) : nullptr;
    }
    static constexpr bool is_unmanaged(any &view) {
        any &traits = template_arguments(find_type("Kokkos::MemoryTraits", 0, view));
        return traits.is("integer") && traits.as<long>() & 1;
    }
    static constexpr void begin(any &view, void *data) {
        if (!has_room(view) || is_on_device() || is_unmanaged(view))
            return;
        slot(view) = allocate<kokkos_owners>();
        slot(view)->total = 1;
        slot(view)->data = data;
    }
    // Once an owner is out of sight, the memory is never released.
    static constexpr void add(any &view, kokkos_owners *owners) {
        if (is_on_device() || is_unmanaged(view))
            return;
        if (!has_room(view) || !is_followed(owners))
            return escape(owners);
        slot(view) = owners;
        owners->total++;
    }
    static constexpr void remove(kokkos_owners *owners) {
        if (!is_followed(owners))
            return;
        owners->total--;
        if (is_known(owners->total) && owners->total == 0) {
            wait();
            release_storage(owners->data);
        }
    }
};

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
        if (!source.is("Kokkos::View"))
            return decline();
        kokkos_owners *old = kokkos_owners::of(self);
        slice(self, source, nothing());
        kokkos_owners::remove(old);
        return self;
    }
    static constexpr void destructor(any &self) { kokkos_owners::remove(kokkos_owners::of(self)); }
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
    MODEL("label use_count layout span_is_contiguous stride_?")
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
        if (kokkos_owners::has_room(self))
            kokkos_owners::slot(self) = nullptr;
        return self;
    }
    static constexpr any &make(any &self, space where, bool is_initialized, any &extents) {
        return allocate_for(self, where, is_initialized, shape_given(self, extents));
    }
    static constexpr any &allocate_for(any &self, space where, bool is_initialized, long shape) {
        long total = length(shape) < 0 ? -1 : elements_in(shape);
        return own(self, storage(where, total, is_initialized, scalar(self), self), shape);
    }
    static constexpr any &own(any &self, void *data, long shape) {
        kokkos_owners::begin(set(self, data, shape), data);
        return self;
    }

    // Each of the slices is an index, a pair or `ALL`. With none, all of the source is taken.
    static constexpr any &slice(any &target, any &source, any &slices) {
        long shape = shape_of(source);
        char *data = (char *)data_of(source, shape);
        kokkos_owners *owners = kokkos_owners::of(source);
        kokkos_owners::add(count(slices) ? narrow(target, data, shape, 0, 0, slices)
                                         : set(target, data, shape),
                           owners);
        return target;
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

// Its last two members are its views for the device and for the host, and users name them. Its
// first word points to which of the two is marked as modified, and its copies share that.
struct MODEL("Kokkos::DualView") kokkos_dual_view {
    enum side : long {
        device,
        host,
        neither
    };
    side *modified;

    constexpr any &constructor(any &self, any &first, any &extents) {
        if (!part(self, device).is("Kokkos::View"))
            return decline();
        if (first.is("Kokkos::DualView") && extents.is("void") && first.size() == self.size()) {
            modified = first.view<kokkos_dual_view>().modified;
            share(part(self, device), part(first, device));
            share(part(self, host), part(first, host));
            return self;
        }
        space where = kokkos_view::space_of(self);
        if (!first.is("std::basic_string") || !extents.is("integer") ||
            (where != in_device && where != in_managed))
            return decline();
        long shape = kokkos_view::shape_given(self, extents), total = elements_in(shape);
        any &type = kokkos_view::scalar(self);
        modified = allocate<side>();
        *modified = neither;
        kokkos_view::own(part(self, device), storage(where, total, true, type, self), shape);
        if (where == in_managed) {
            share(part(self, host), part(self, device));
        } else {
            kokkos_view::own(part(self, host), storage(in_host, total, true, type, self), shape);
            copy_to(self, device); // both hold zeros, and this makes the one the other's mirror
        }
        wait();
        return self;
    }
    static constexpr void destructor(any &self) {
        kokkos_view::destructor(part(self, host));
        kokkos_view::destructor(part(self, device));
    }
    MODEL("view view_host view_device") static constexpr any &give_view(any &self) {
        any &type = result().is("pointer") ? result().inner() : result();
        space where = kokkos_view::space_of(type);
        if (!type.is("Kokkos::View") || where == in_unknown)
            return decline();
        any &kept = type.at(&half(self, where == in_host));
        return result().is("pointer") ? kept : kokkos_view::slice(result(), kept, nothing());
    }
    MODEL("extent extent_int") static constexpr long extent(any &self, long axis) {
        long kept = half(self, 0).shape;
        if (is_known(axis) && axis >= kokkos_view::dimensions(self))
            return 1;
        return count_of(length(kept) >= 0 ? kept : kokkos_view::shape_for(self, kept), axis);
    }
    constexpr void modify_host() { mark(host); }
    constexpr void modify_device() { mark(device); }
    constexpr void modify() { mark(side_named()); }
    constexpr void clear_sync_state() { mark(neither); }
    constexpr void sync_host(any &self) { update(self, host); }
    constexpr void sync_device(any &self) { update(self, device); }
    constexpr void sync(any &self) { update(self, side_named()); }
    MODEL("need_sync*") static constexpr any &change_nothing() { return nothing(); }

    static constexpr side side_named() {
        space where = kokkos_space(template_arguments());
        return where == in_host                                                ? host
               : where == in_device || template_arguments().is("Kokkos::Cuda") ? device
                                                                               : (side)unknown();
    }
    constexpr void mark(side which) {
        if (is_followed(modified))
            *modified = which;
        else
            expose(modified);
    }
    // It copies only from a side that is marked.
    constexpr void update(any &self, side target) {
        wait();
        if (!is_followed(modified) || !is_known(*modified) || !is_known(target) ||
            !is_followed(half(self, device).data) || length(half(self, device).shape) < 0) {
            escape(half(self, device).data); // it may be fetched
            escape(half(self, host).data);
            forget(half(self, device).data, -1);
            forget(half(self, host).data, -1);
            mark((side)unknown());
        } else if (*modified != neither && *modified != target) {
            copy_to(self, target);
            *modified = neither;
        }
    }
    static constexpr void copy_to(any &self, side target) {
        kokkos_view::copy(part(self, target), part(self, target == host ? device : host), true);
    }
    static constexpr void share(any &target, any &source) {
        kokkos_view::set(target, source.view<kokkos_view>().data, source.view<kokkos_view>().shape);
        kokkos_owners::add(target, kokkos_owners::of(source));
    }

    // Its last template argument is the type of the view for the device (lower/implied.c).
    static constexpr any &part(any &self, side which) {
        return pick(-1, template_arguments(self)).at(&half(self, which));
    }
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
