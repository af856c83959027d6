// What models of a library's arrays can use. arrays.c performs the functions that have no bodies.
//
// A shape is a list with three items for each axis: its first index, its number of indices, and
// the elements between neighbours along it.
#pragma once
#pragma clang system_header

#include "intrinsics.h"

struct CUstream_st;

namespace __cudalint {

enum space {
    in_unknown,
    in_host,
    in_pinned,
    in_managed,
    in_device,
    in_device_by_default, // a setting at run time can make it managed
    in_shared,
    in_thread,
};

// In these, a count of -1 is not known. Messages call the memory after its owner, which is last.
void *storage(space where, long count, bool is_initialized, any &element, any &owner);
// Describes what `data` points to, if nothing is known of that, and returns the pointer.
void *adopt(space where, long count, void *data, any &element, any &owner);
void release_storage(void *data);
void forget(void *data, long bytes); // the library writes something there

// The address for a list of indices. In device code each of them is held against its axis.
void *element(long element_size, void *data, long shape, long indices);

enum direction {
    to_device = 1,
    to_host = 2,
    within_device = 3,
    any_direction = 4
};

// As cudaMemcpy and cudaMemcpyAsync.
void copy_memory(void *dst, const void *src, unsigned long count, direction kind);
void copy_memory(void *dst, const void *src, unsigned long count, direction kind, CUstream_st *);
void wait(); // for all streams

// Which stream a library uses is not followed.
constexpr void copy_later(void *target, const void *source, long bytes, direction kind) {
    copy_memory(target, source, bytes, kind, (CUstream_st *)unknown());
}

constexpr long rank_of(long shape) { return length(shape) / 3; }
constexpr long first_of(long shape, long axis) { return item(shape, 3 * axis); }
constexpr long count_of(long shape, long axis) { return item(shape, 3 * axis + 1); }
constexpr long stride_of(long shape, long axis) { return item(shape, 3 * axis + 2); }

// The product of a list's items from one position up to another.
constexpr long product(long list, long from, long to, long step = 1) {
    return from < to ? item(list, from) * product(list, from + step, to, step) : 1;
}

constexpr long elements_in(long shape) { return product(shape, 1, length(shape), 3); }

// From the first element to just past the last.
constexpr long span_of(long shape, long axis = 0) {
    return axis < rank_of(shape)
               ? (count_of(shape, axis) - 1) * stride_of(shape, axis) + span_of(shape, axis + 1)
               : 1;
}

// The shape with these extents and no holes, in which the first or else the last index is fastest.
constexpr long dense_shape(long extents, bool first_is_fastest, long shape = 0, long axis = 0) {
    if (axis >= length(extents))
        return shape;
    long stride =
        first_is_fastest ? product(extents, 0, axis) : product(extents, axis + 1, length(extents));
    return dense_shape(extents, first_is_fastest, join(shape, 0, item(extents, axis), stride),
                       axis + 1);
}

// Makes a shape of a known rank from a list that may be unknown.
constexpr long shape_with_rank(long list, long rank, bool starts_at_zero) {
    if (rank <= 0)
        return 0;
    long axis = rank - 1;
    return join(shape_with_rank(list, axis, starts_at_zero),
                starts_at_zero ? 0 : first_of(list, axis), count_of(list, axis),
                stride_of(list, axis));
}

// The first word of a library's object, where most models keep a list.
constexpr long &word_of(any &object) { return *(long *)object.address(); }

} // namespace __cudalint
