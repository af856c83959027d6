// Models of RAJA's segments, views and plain loops, and of the memory of camp's resources.
#pragma once
#pragma clang system_header

#include "parallel.h"

namespace __cudalint {

// Its first word holds its range.
struct MODEL("RAJA::TypedRangeSegment RAJA::TypedRangeStrideSegment") raja_segment {
    static constexpr any &constructor(any &self, any &begin, any &end, any &stride) {
        if (!has_range(self) || (!has_range(begin) && !end.is("integer")))
            return decline();
        if (has_range(begin))
            return set(self, word_of(begin));
        long first = begin.as<long>(), step = stride.is("void") ? 1 : stride.as<long>();
        bool rises = is_known(step) && step > 0;
        return set(self, rises ? join(0, first, (end.as<long>() - first + step - 1) / step, step)
                               : unknown());
    }
    static constexpr long size(any &self) { return count_of(add_to(0, self), 0); }
    static constexpr void destructor() {}

    static constexpr any &set(any &self, long range) {
        forget(self.address(), self.size());
        word_of(self) = range;
        return self;
    }
    static constexpr bool has_range(any &segment) {
        return segment.is("RAJA::TypedRange*Segment") && segment.size() >= 8;
    }
    // Lists and index sets have indices that are not known.
    static constexpr long add_to(long range, any &segment) {
        long kept = has_range(segment) ? word_of(segment) : unknown();
        long step = length(kept) >= 0 ? stride_of(kept, 0) : segment.is("RAJA::TypedRangeSegment");
        return join(range, first_of(kept, 0), count_of(kept, 0), step);
    }
    static constexpr long add_all(long range, long total, any &segments) {
        return total > 0 ? add_all(add_to(range, segments), total - 1, rest(1, segments)) : range;
    }
    static constexpr bool all_have_ranges(any &segments) {
        return !count(segments) || (has_range(segments) && all_have_ranges(rest(1, segments)));
    }
};

// Its first word holds its shape. Permuted and offset layouts are made elsewhere, and are unknown.
struct MODEL("RAJA::detail::LayoutBase_impl") raja_layout {
    static constexpr any &constructor(any &self, any &sizes) {
        if (self.size() < 8 || !sizes.is("integer RAJA::detail::LayoutBase_impl"))
            return decline();
        return raja_segment::set(self, sizes.is("integer") ? shape_for(sizes) : word_of(sizes));
    }

    // An extent of 0 leaves its index out.
    static constexpr long shape_for(any &sizes) {
        long shape = dense_shape(integers(sizes), false);
        return is_known(elements_in(shape)) && elements_in(shape) == 0 ? unknown() : shape;
    }
};

struct MODEL("RAJA::internal::ViewBase") raja_view {
    void *data;
    long shape;

    constexpr any &constructor(any &self, any &source, any &layout) {
        if (source.is("RAJA::internal::ViewBase") && self.size() >= 16) {
            *this = source.view<raja_view>();
            return self;
        }
        if (!source.is("pointer") || self.size() < 16)
            return decline();
        forget(this, self.size());
        data = source.as<void *>();
        if (self.part(2).is("RAJA::detail::LayoutBase_impl"))
            shape = layout.is("integer")                         ? raja_layout::shape_for(layout)
                    : layout.is("RAJA::detail::LayoutBase_impl") ? word_of(layout)
                                                                 : unknown();
        return self;
    }
    MODEL("operator() operator[]") constexpr any &at(any &self, any &indices) {
        if (!result().is("pointer") || self.size() < 16)
            return decline();
        long known = length(shape) >= 0 ? shape : shape_with_rank(shape, count(indices), false);
        return self.part(0).at(element(self.part(0).size(), data, known, integers(indices)));
    }
    constexpr void *get_data() { return data; }
    constexpr void set_data(any &, void *given) { data = given; }
    static constexpr void destructor() {}
};

struct MODEL("RAJA::Teams RAJA::Threads") raja_extents {
    int along[3];

    constexpr void constructor(any &, any &x, any &y, any &z) {
        along[0] = x.is("void") ? 1 : x.as<int>();
        along[1] = y.is("void") ? 1 : y.as<int>();
        along[2] = z.is("void") ? 1 : z.as<int>();
    }

    constexpr long list() { return join(0, along[0], along[1], along[2]); }
};

struct MODEL("RAJA::LaunchParams") raja_launch_parameters {
    raja_extents teams, threads;

    constexpr any &constructor(any &self, any &given_teams, any &given_threads, any &) {
        if (given_threads.is("void"))
            return decline();
        teams = given_teams.view<raja_extents>();
        threads = given_threads.view<raja_extents>();
        return self;
    }
};

// How a policy of `launch` spreads a loop over the threads and teams.
struct raja_mapping {
    // The arguments of an IndexGlobal are an axis and two sizes, each negative if it plays no part.
    static constexpr long index(any &getter, long kind_of_thread, long kind_of_team) {
        long axis = pick(0, template_arguments(getter)).as<long>();
        bool uses_threads = pick(1, template_arguments(getter)).as<long>() >= 0;
        bool uses_teams = pick(2, template_arguments(getter)).as<long>() >= 0;
        long own = uses_threads ? builtin(kind_of_thread + axis) : 0;
        long teams = uses_teams ? builtin(kind_of_team + axis) : kind_of_team == team_count;
        long threads = uses_threads ? builtin(team_size + axis) : 1;
        return kind_of_team == team_count ? teams * threads : teams * threads + own;
    }
    static constexpr any &policy() {
        return pick(is_on_device() ? -1 : 0, template_arguments(template_arguments()));
    }
    static constexpr any &getter(long axis) { return pick(2 + axis, template_arguments(policy())); }
    static constexpr bool is_followed(long rank) {
        return !is_on_device() || policy().is("*::seq_exec") ||
               (policy().is("*::cuda_indexer") && getter(rank - 1).is("*::IndexGlobal"));
    }
    static constexpr bool is_spread() { return is_on_device() && policy().is("*::cuda_indexer"); }
    static constexpr long first(long axis) {
        return is_spread() ? index(getter(axis), thread_index, team_index) : 0;
    }
    // 0 if each thread has one iteration at most.
    static constexpr long step(long axis) {
        if (!is_spread())
            return 1;
        bool is_direct = template_arguments(policy()).is("*::Direct*");
        return is_direct ? 0 : index(getter(axis), thread_index, team_count);
    }

    static constexpr void run(long range, long axis, long indices, long counts, any &body) {
        if (axis >= rank_of(range))
            return call_body(indices, counts, false, body, nothing());
        long total = count_of(range, axis), done = first(axis), stride = step(axis);
        if (!is_known(stride) || stride != 0)
            for (; done < total; done += stride)
                run_one(range, axis, indices, counts, done, body);
        else if (done < total)
            run_one(range, axis, indices, counts, done, body);
    }
    static constexpr void run_one(long range, long axis, long indices, long counts, long done,
                                  any &body) {
        long index = loops::index_at(first_of(range, axis), stride_of(range, axis), done);
        run(range, axis + 1, join(indices, index), join(counts, done), body);
    }
    static constexpr void run_tile(long size, long number, any &segment, any &body) {
        long range = raja_segment::add_to(0, segment), left = count_of(range, 0) - number * size;
        any &tile = raja_segment::set(segment.some(), join(0, first_of(range, 0) + number * size,
                                                           left < size ? left : size, 1));
        call_body(join(0, number), 0, false, body, tile);
    }
};

struct MODEL("RAJA camp") raja_functions {
    // A tuple of segments holds all their ranges in its first word.
    static constexpr any &make_tuple(any &segments) {
        if (!count(segments) || !raja_segment::all_have_ranges(segments))
            return decline();
        return raja_segment::set(result(), raja_segment::add_all(0, count(segments), segments));
    }

    // A resource or a policy may come before the segment, and reductions and a name after it.
    static constexpr any &forall(any &operands) {
        any &policy = pick(0, template_arguments()), &body = pick(-1, operands);
        any &cuda = find_type("*::cuda_exec_explicit", 0, policy);
        if (!body.is_functor() || (cuda.is("void") && !is_for_host(policy)))
            return decline();
        any &segment = segment_among(operands);
        long range = raja_segment::add_to(0, segment);
        if (cuda.is("void"))
            loops::run(range, false, body, nothing());
        else
            launch_loop(range, -1, false, body, nothing());
        if (!cuda.is("void") &&
            (!pick(-1, template_arguments(cuda)).as<long>() || count(segment) > 2))
            wait();
        return nothing();
    }

    // A policy for two sides leaves the choice to an operand before the parameters.
    static constexpr any &launch(any &operands) {
        any &policies = template_arguments(template_arguments()), &body = pick(-1, operands);
        any &cuda = find_type("*::cuda_launch_explicit_t", 0, policies);
        bool has_choice = !operands.is("RAJA::LaunchParams");
        long place = !has_choice              ? policies.is("*::cuda_launch_explicit_t")
                     : operands.is("integer") ? operands.as<long>()
                                              : unknown();
        if (!body.is_functor() || !is_known(place) || (place && cuda.is("void")))
            return decline();
        if (!place) {
            call_body(0, 0, false, body, nothing());
            return nothing();
        }
        raja_launch_parameters &given = pick(has_choice, operands).view<raja_launch_parameters>();
        launch_teams(given.teams.list(), given.threads.list(), false, body, nothing());
        if (!template_arguments(cuda).as<long>() || count(operands) > 2 + has_choice)
            wait();
        return nothing();
    }
    MODEL("loop loop_icount") static constexpr void loop(any &, any &operands) {
        long rank = count(operands) - 1;
        if (raja_mapping::is_followed(rank))
            raja_mapping::run(raja_segment::add_all(0, rank, operands), 0, 0, 0,
                              pick(-1, operands));
        else
            loops::run_somehow(pick(-1, operands));
    }
    MODEL("tile tile_tcount") static constexpr void tile(any &, any &operands) {
        any &segment = pick(1, operands), &body = pick(-1, operands);
        if (!segment.is("RAJA::TypedRangeSegment") || !raja_segment::has_range(segment) ||
            !raja_mapping::is_followed(1))
            return loops::run_somehow(body);
        long size = operands.as<long>(), total = raja_segment::size(segment);
        long number = raja_mapping::first(0), stride = raja_mapping::step(0);
        if (!is_known(stride) || stride != 0)
            for (; number * size < total; number += stride)
                raja_mapping::run_tile(size, number, segment, body);
        else if (number * size < total)
            raja_mapping::run_tile(size, number, segment, body);
    }

    static constexpr bool is_for_host(any &policy) {
        return !find_type("RAJA::policy::@(sequential|simd|loop|omp)::*", 0, policy).is("void") &&
               find_type("RAJA::policy::@(hip|sycl|cuda|omp::omp_target)*", 0, policy).is("void");
    }
    static constexpr any &segment_among(any &operands) {
        return operands.is("void RAJA::*Segment RAJA::TypedIndexSet")
                   ? operands
                   : segment_among(rest(1, operands));
    }
};

struct MODEL("camp::resources::Cuda camp::resources::Host") camp_resource {
    MODEL("allocate") static constexpr void *obtain(any &self, long count, long access) {
        space where = self.is("*::Host")  ? in_host
                      : !is_known(access) ? in_unknown
                      : access == 2       ? in_pinned
                      : access == 3       ? in_managed
                                          : in_device;
        return storage(where, count, false, result().inner(), nothing());
    }
    static constexpr void deallocate(any &, void *data) {
        wait();
        release_storage(data);
    }
    static constexpr void memcpy(any &, void *target, void *source, long bytes) {
        copy_later(target, source, bytes, any_direction);
    }
    static constexpr void destructor() {}
};

} // namespace __cudalint
