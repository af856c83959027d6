// Models of AMReX's boxes, arrays, loops and copies. Its vectors are modelled with the standard
// one.
#pragma once
#pragma clang system_header

#include "parallel.h"

namespace __cudalint {

struct MODEL("amrex::IntVect amrex::IntVectND") amrex_point {
    int along[3];

    constexpr any &constructor(any &self, any &values) {
        if (!values.is("integer") || self.size() > 12)
            return decline();
        fill(self.size() / 4, integers(values));
        return self;
    }
    MODEL("operator[]") constexpr int *at(any &, long axis) { return &along[axis]; }

    // One value stands for all.
    constexpr void fill(long rank, long values) {
        if (rank <= 0)
            return;
        along[rank - 1] = item(values, length(values) == 1 ? 0 : rank - 1);
        fill(rank - 1, values);
    }
    // Three numbers, from a point or from one number for all axes.
    static constexpr long list_of(any &point) {
        if (point.is("integer"))
            return join(0, point.as<long>(), point.as<long>(), point.as<long>());
        int *along = point.view<amrex_point>().along;
        return join(0, along[0], point.size() > 4 ? along[1] : 0, point.size() > 8 ? along[2] : 0);
    }
};

// Two corners, both inside it, and then a word for its centring.
struct MODEL("amrex::Box amrex::BoxND") amrex_box {
    int corners[7];

    constexpr any &constructor(any &self, any &low, any &high) {
        if (!low.is("amrex::IntVect*") || rank(self) > 3)
            return decline();
        forget(this, self.size());
        self.view<amrex_point>().fill(rank(self), amrex_point::list_of(low));
        upper(self).fill(rank(self), amrex_point::list_of(high));
        return self;
    }
    constexpr any &smallEnd(any &self, any &axis) {
        return axis.is("void") ? result().inner().at(this) : number(corners[axis.as<long>()]);
    }
    static constexpr any &bigEnd(any &self, any &axis) {
        return axis.is("void") ? result().inner().at(&upper(self))
                               : number(upper(self).along[axis.as<long>()]);
    }
    MODEL("numPts volume") static constexpr long cells(any &self) {
        return elements_in(range_of(self));
    }

    // In place of a centring: the box is a face, along an axis that is not followed.
    enum {
        is_thin = 1000
    };

    static constexpr int &centring(any &box) {
        return box.view<amrex_box>().corners[2 * rank(box)];
    }
    static constexpr bool is_face(any &box) {
        return box.is("record") && is_known(centring(box)) && centring(box) == is_thin;
    }
    static constexpr long rank(any &box) { return box.size() / 8; }
    static constexpr amrex_point &upper(any &box) {
        return *(amrex_point *)(box.view<amrex_box>().corners + rank(box));
    }
    // It always has three axes, as the loops do.
    static constexpr long range_of(any &box, long axes = 3) {
        if (axes <= 0)
            return 0;
        long range = range_of(box, axes - 1);
        if (axes > rank(box))
            return join(range, 0, 1, 1);
        long first = box.view<amrex_box>().corners[axes - 1];
        return join(range, first, upper(box).along[axes - 1] - first + 1, 1);
    }
    static constexpr long grown(long range, long margins, long axes = 3) {
        if (axes <= 0)
            return 0;
        long margin = item(margins, axes - 1);
        return join(grown(range, margins, axes - 1), first_of(range, axes - 1) - margin,
                    count_of(range, axes - 1) + 2 * margin, 1);
    }
    static constexpr long lows(long range) {
        return join(0, first_of(range, 0), first_of(range, 1), first_of(range, 2));
    }
    static constexpr long highs(long range, long beyond = 0) {
        return join(0, last(range, 0) + beyond, last(range, 1) + beyond, last(range, 2) + beyond);
    }
    static constexpr long last(long range, long axis) {
        return first_of(range, axis) + count_of(range, axis) - 1;
    }
    static constexpr any &set(any &box, long range) {
        forget(box.address(), box.size());
        box.view<amrex_point>().fill(rank(box), lows(range));
        upper(box).fill(rank(box), highs(range));
        return box;
    }
};

// Its members are public, so these are the library's own.
struct MODEL("amrex::Array4") amrex_array {
    void *data;
    long strides[3];
    amrex_point begin, end;
    int components;

    constexpr any &constructor(any &self, any &source, any &others) {
        if (!is_laid_out(self) || !source.is("amrex::Array4") || !others.is("void"))
            return decline();
        *this = source.view<amrex_array>();
        return self;
    }
    MODEL("operator()") constexpr any &at(any &self, any &indices) {
        if (!is_laid_out(self))
            return decline();
        bool has_point = indices.is("record");
        long point = has_point ? amrex_point::list_of(indices) : integers(indices);
        any &component = pick(has_point ? 1 : 3, indices);
        long shape = join(0, begin.along[0], end.along[0] - begin.along[0], 1, begin.along[1],
                          end.along[1] - begin.along[1], strides[0], begin.along[2],
                          end.along[2] - begin.along[2], strides[1]);
        if (!component.is("void"))
            shape = join(shape, 0, components, strides[2]);
        any &type = self.part(0);
        return type.at(element(type.size(), data, shape,
                               has_point ? join(point, component.as<long>()) : point));
    }
    constexpr void *dataPtr() { return data; }
    constexpr any &nComp(any &self) { return is_laid_out(self) ? number(components) : decline(); }

    static constexpr bool is_laid_out(any &self) { return self.size() == 64; }
    constexpr void set(void *given, long range, long given_components) {
        data = given;
        strides[0] = count_of(range, 0);
        strides[1] = strides[0] * count_of(range, 1);
        strides[2] = strides[1] * count_of(range, 2);
        begin.fill(3, amrex_box::lows(range));
        end.fill(3, amrex_box::highs(range, 1));
        components = given_components;
    }
};

// What the arrays of all of a MultiFab's boxes are made from.
struct amrex_arrays {
    void *data;
    long layout; // the boxes, ghost cells and components

    // The number of the box that stands for all, in a loop over a whole MultiFab.
    static constexpr long box_number() { return item(-1, 0); }
};

// One box stands for all of a BoxArray's. Its bounds are the unknown items of that object's first
// word, so that two arrays on the same BoxArray agree. An MFIter holds the same as its array does.
struct MODEL("amrex::@(MultiFab|iMultiFab|FabArray|FabArrayBase)") amrex_fabs {
    void *virtual_table, *data;
    long boxes, components, ghosts;

    MODEL("constructor define")
    constexpr any &define(any &self, any &box_array, any &, any &given_components,
                          any &given_ghosts, any &info) {
        if (!box_array.is("amrex::BoxArray") || !info.is("amrex::MFInfo"))
            return decline();
        bool is_default = is_known(word_of(info)) && word_of(info) == 0;
        forget(this, self.size());
        data =
            storage(is_default ? in_device_by_default : in_unknown, -1, true, nothing_held(), self);
        boxes = word_of(box_array);
        components = given_components.as<long>();
        ghosts = amrex_point::list_of(given_ghosts);
        return self;
    }
    MODEL("array const_array") constexpr any &array(any &, any &iterator, any &others) {
        if (!iterator.is("amrex::MFIter") || !others.is("void") ||
            !amrex_array::is_laid_out(result()))
            return decline();
        result().view<amrex_array>().set(data, amrex_box::grown(valid(), ghosts), components);
        return result();
    }
    MODEL("arrays const_arrays") constexpr any &arrays() {
        if (result().size() != 16)
            return decline();
        result().view<amrex_arrays>().data = data;
        result().view<amrex_arrays>().layout = join(0, boxes, ghosts, components);
        return result();
    }
    constexpr any &nGrowVect() {
        result().view<amrex_point>().fill(
            result().size() / 4, join(0, item(ghosts, 0), item(ghosts, 1), item(ghosts, 2)));
        return result();
    }
    constexpr long nComp() { return components; }
    constexpr long nGrow(any &, long axis) { return item(ghosts, axis); }
    MODEL("setVal setBndry FillBoundary SumBoundary ParallelCopy plus minus mult negate invert")
    constexpr any &change_cells(any &, any &operands) {
        wait();
        forget(data, -1);
        return nothing();
    }

    constexpr long valid() { return kept_range(boxes); }
    static constexpr long kept_range(long kept) {
        return join(0, first_of(kept, 0), count_of(kept, 0), 1, first_of(kept, 1),
                    count_of(kept, 1), 1, first_of(kept, 2), count_of(kept, 2), 1);
    }
    static constexpr any &nothing_held() { return number(0).inner(); }
};

struct MODEL("amrex::MultiArray4") amrex_multi_array {
    amrex_arrays held;

    MODEL("operator[]") constexpr any &at(any &self, long number) {
        bool is_own = number == amrex_arrays::box_number();
        if (self.size() != 16 || !amrex_array::is_laid_out(result().inner()) || !is_known(is_own) ||
            !is_own) {
            if (is_on_device())
                leave_unchecked("races and bounds in the result");
            return decline();
        }
        any &made = result().inner().some();
        long range = amrex_fabs::kept_range(item(held.layout, 0));
        made.view<amrex_array>().set(held.data, amrex_box::grown(range, item(held.layout, 1)),
                                     item(held.layout, 2));
        return made;
    }
};

struct MODEL("amrex::FArrayBox amrex::IArrayBox amrex::BaseFab") amrex_fab {
    void *virtual_table, *data;
    long range, components;

    // The last operand may be an arena, or else memory to use.
    MODEL("constructor resize")
    constexpr any &make(any &self, any &box, any &given_components, any &others) {
        any &last = pick(-1, others);
        if (!box.is("amrex::Box*") || !given_components.is("integer") ||
            !last.inner().is("amrex::Arena"))
            return decline();
        long arena = last.as<long>();
        space where = !is_known(arena) ? in_unknown : arena ? (space)arena : in_device_by_default;
        forget(this, self.size());
        // A resized one keeps the arena that it had.
        data = storage(count(others) > 1 || arena ? where : in_unknown, -1, true,
                       amrex_fabs::nothing_held(), self);
        range = amrex_box::range_of(box);
        components = given_components.as<long>();
        return nothing();
    }
    MODEL("array const_array") constexpr any &array(any &, any &others) {
        if (!others.is("void") || !amrex_array::is_laid_out(result()))
            return decline();
        result().view<amrex_array>().set(data, amrex_fabs::kept_range(range), components);
        return result();
    }
};

// Without an axis, these return a pointer into the object, which only the host has.
struct MODEL("amrex::Geometry amrex::CoordSys") amrex_geometry {
    MODEL("CellSize InvCellSize ProbLo ProbHi Offset")
    static constexpr any &numbers(any &self) {
        return result().is("pointer")
                   ? result().inner().at(storage(in_host, -1, true, result().inner(), self))
                   : nothing();
    }
};

struct MODEL("amrex::MFInfo") amrex_fab_options {
    // Any setter makes the word unknown.
    static constexpr any &constructor(any &self, any &source) {
        if (!source.is("void"))
            return decline();
        word_of(self) = 0;
        return self;
    }
};

// On a GPU a tile is the whole box. Its destructor has no model, and therefore waits.
struct MODEL("amrex::MFIter") amrex_iterator {
    amrex_fabs held;

    constexpr any &constructor(any &self, any &fabs, any &) {
        if (!fabs.is("amrex::FabArrayBase"))
            return decline();
        forget(this, self.size());
        held.boxes = fabs.view<amrex_fabs>().boxes;
        held.ghosts = fabs.view<amrex_fabs>().ghosts;
        return self;
    }
    MODEL("validbox tilebox") constexpr any &validbox(any &, any &centring) {
        return centring.is("void") ? amrex_box::set(result(), held.valid()) : nothing();
    }
    // A negative margin, which is the default, means all of the ghost cells.
    MODEL("growntilebox fabbox") constexpr any &grown_box(any &, any &margin) {
        bool is_all = margin.is("void") || (margin.is("integer") && is_known(margin.as<long>()) &&
                                            margin.as<long>() < -100);
        long margins = is_all ? held.ghosts : amrex_point::list_of(margin);
        return amrex_box::set(result(), amrex_box::grown(held.valid(), margins));
    }
    MODEL("operator++ isValid index LocalIndex LocalTileIndex *odal*")
    static constexpr any &change_nothing() { return nothing(); }
};

// The pointer to one of the standard arenas is a small number that says its space.
struct MODEL("amrex::Arena") amrex_arena {
    constexpr any &alloc(any &, long bytes) {
        long where = (long)this;
        return number((long)storage(is_known(where) ? (space)where : in_unknown, bytes, false,
                                    result().inner(), nothing()));
    }
    static constexpr void free(any &, void *data) { release_storage(data); }
};

struct MODEL("amrex::GpuTuple") amrex_tuple {
    static constexpr void constructor(any &self, any &values) {
        integers(values); // which reads them
        forget(self.address(), self.size());
    }
};

// A thread of `launch` gets a box of one cell.
struct MODEL("__cudalint::amrex_cell") amrex_cell {
    static constexpr void run(long range, bool, any &body, any &box) {
        call_body(0, 0, false, body, amrex_box::set(box.some(), range));
    }
};

struct MODEL("amrex amrex::experimental amrex::Reduce amrex::ReduceOps") amrex_functions {
    // A thread takes the components of its cell in turn.
    enum {
        cell_axes = 7
    };

    MODEL("ParallelFor ParallelForRNG For HostDeviceParallelFor HostDeviceFor eval")
    static constexpr any &parallel_for(any &operands) {
        any &ranges = range_among(operands);
        if (ranges.is("amrex::@(MultiFab|iMultiFab|FabArray|FabArrayBase)") && !is_on_device())
            return launch_fabs(pick(0, ranges), rest(1, ranges));
        if (!ranges.is("integer amrex::Box*") || functor_position(ranges) == count(ranges) ||
            is_on_device())
            return decline();
        launch_each(ranges, ranges);
        return nothing();
    }
    // It takes a box or a count, or else blocks, threads, bytes of shared memory and a stream. The
    // threads may be a template argument instead, and the bytes may be left out.
    static constexpr any &launch(any &first, any &others) {
        any &body = pick(-1, others);
        if (!body.is_functor() || !first.is("integer amrex::Box amrex::BoxND"))
            return decline();
        if (first.is("record") && (amrex_box::is_face(first) || amrex_box::rank(first) > 3))
            return decline();
        if (first.is("record")) {
            launch_nest("__cudalint::amrex_cell", amrex_box::range_of(first), -1, false, body,
                        first);
            return nothing();
        }
        if (count(others) == 1) {
            launch_loop(range_between(0, first.as<long>()), -1, false, body, nothing());
            return nothing();
        }
        bool is_fixed = template_arguments().is("integer");
        any &bytes = pick(!is_fixed, others);
        if (bytes.is("integer") && !(is_known(bytes.as<long>()) && bytes.as<long>() == 0))
            return decline();
        long threads = (is_fixed ? template_arguments() : others).as<long>();
        launch_teams(join(0, first.as<long>(), 1, 1), join(0, threads, 1, 1), false, body,
                     nothing());
        return nothing();
    }
    MODEL("Sum Min Max MinMax AnyOf ParReduce") static constexpr any &reduce(any &operands) {
        any &answer = parallel_for(operands);
        wait();
        return answer;
    }
    MODEL("Loop LoopConcurrent LoopOnCpu LoopConcurrentOnCpu")
    static constexpr any &loop(any &operands) {
        if (!operands.is("amrex::Box*") || !pick(-1, operands).is_functor())
            return decline();
        loops::run(range_for(operands), false, pick(-1, operands), nothing());
        return nothing();
    }

    static constexpr any &grow(any &box, any &margin, any &other) {
        if (!box.is("amrex::Box amrex::BoxND") || !other.is("void") || amrex_box::rank(box) > 3)
            return decline();
        return amrex_box::set(
            result(), amrex_box::grown(amrex_box::range_of(box), amrex_point::list_of(margin)));
    }
    MODEL("adjCell adjCellLo adjCellHi bdryLo bdryHi bdryNode makeSlab")
    static constexpr any &face() {
        forget(result().address(), result().size());
        amrex_box::centring(result()) = amrex_box::is_thin;
        return result();
    }
    static constexpr any &lbound(any &box) {
        return box.is("amrex::Box*") ? corner(amrex_box::lows(amrex_box::range_of(box)))
                                     : nothing();
    }
    static constexpr any &ubound(any &box) {
        return box.is("amrex::Box*") ? corner(amrex_box::highs(amrex_box::range_of(box)))
                                     : nothing();
    }
    MODEL("The_Arena The_Async_Arena") static constexpr long arena() {
        return in_device_by_default;
    }
    static constexpr long The_Device_Arena() { return in_device; }
    static constexpr long The_Managed_Arena() { return in_managed; }
    static constexpr long The_Pinned_Arena() { return in_pinned; }
    static constexpr long The_Cpu_Arena() { return in_host; }

    static constexpr any &corner(long values) {
        result().view<amrex_point>().fill(3, values);
        return result();
    }
    // Ghost cells and components may follow it. Its last template argument is a point, whose size
    // gives the dimensions (lower/implied.c).
    static constexpr any &launch_fabs(any &fabs, any &others) {
        any &point = pick(-1, template_arguments(fabs)), &body = pick(-1, others);
        if (!point.is("amrex::IntVect*") || !body.is_functor())
            return decline();
        long cells = fabs.view<amrex_fabs>().valid();
        if (others.is("amrex::IntVect*"))
            cells = amrex_box::grown(cells, amrex_point::list_of(others));
        long range = after_box_number(cells, point.size() / 4, 3);
        any &components = pick(1, others);
        launch_loop(components.is("integer") ? join(range, 0, components.as<long>(), 1) : range,
                    cell_axes << 1, false, body, nothing());
        return nothing();
    }
    static constexpr long after_box_number(long cells, long rank, long axes) {
        if (axes <= 0)
            return join(0, amrex_arrays::box_number(), 1, 1);
        long range = after_box_number(cells, rank, axes - 1);
        return axes > rank ? join(range, 0, 1, 1)
                           : join(range, first_of(cells, axes - 1), count_of(cells, axes - 1), 1);
    }
    static constexpr any &range_among(any &operands) {
        return operands.is("void integer amrex::Box amrex::BoxND amrex::*Fab*")
                   ? operands
                   : range_among(rest(1, operands));
    }
    // A number of components may follow a box.
    static constexpr long range_for(any &operands) {
        if (operands.is("integer"))
            return range_between(0, operands.as<long>());
        any &components = pick(1, operands);
        long range = amrex_box::range_of(operands);
        return components.is("integer") ? join(range, 0, components.as<long>(), 1) : range;
    }
    static constexpr any &next_box(any &operands) {
        return operands.is("void amrex::Box*") ? operands : next_box(rest(1, operands));
    }
    // Fused loops have one body for each box.
    static constexpr void launch_each(any &ranges, any &operands) {
        any &bodies = rest(functor_position(operands), operands);
        if (!count(bodies) || !count(ranges))
            return;
        if (amrex_box::is_face(ranges))
            leave_unchecked("races on a face in the loop");
        launch_loop(range_for(ranges), amrex_box::is_face(ranges) ? 0 : cell_axes, false,
                    pick(0, bodies), nothing());
        launch_each(next_box(rest(1, ranges)), rest(1, bodies));
    }
};

struct MODEL("amrex::Gpu") amrex_gpu {
    static constexpr bool inLaunchRegion() { return true; }
    static constexpr bool notInLaunchRegion() { return false; }
    static constexpr any &copyAsync(any &tag, any &begin, any &end, any &target) {
        if (!is_plain(begin) || !is_plain(target))
            return decline();
        copy_later(target[0].address(), begin[0].address(),
                   std::distance(begin, end) * begin[0].size(),
                   tag.is("*HostToDevice")   ? to_device
                   : tag.is("*DeviceToHost") ? to_host
                                             : within_device);
        return nothing();
    }
    static constexpr any &copy(any &tag, any &begin, any &end, any &target) {
        any &answer = copyAsync(tag, begin, end, target);
        wait();
        return answer;
    }
    MODEL("@(htod|dtoh|dtod)_memcpy_async")
    static constexpr void memcpy_async(void *target, void *source, long bytes) {
        copy_later(target, source, bytes, any_direction);
    }
    MODEL("@(htod|dtoh|dtod)_memcpy")
    static constexpr void memcpy(void *target, void *source, long bytes) {
        memcpy_async(target, source, bytes);
        wait();
    }

    static constexpr bool is_plain(any &iterator) {
        return iterator.is("pointer __gnu_cxx::__normal_iterator");
    }
};

} // namespace __cudalint
