// Models of Kokkos's policies, parallel patterns and teams. A team is a block. The vector lanes of
// one of its threads are taken for that one thread.
#pragma once
#pragma clang system_header

#include "kokkos_views.h"

namespace __cudalint {

// A policy's first word holds its range. That of a team policy has the league and the team as axes.
struct MODEL("Kokkos::@(Range|MDRange|Team)Policy") kokkos_policy {
    static constexpr any &constructor(any &self, any &operands) {
        if (operands.is("Kokkos::*Policy"))
            return keep_range(self, word_of(operands));
        bool has_space = operands.is("record") && !operands.is("Kokkos::Array");
        any &first = pick(has_space, operands), &second = pick(has_space + 1, operands);
        if (second.is("void"))
            return decline();
        if (self.is("Kokkos::MDRangePolicy"))
            return keep_range(self, box(first, second, dimensions(self)));
        if (self.is("Kokkos::RangePolicy"))
            return keep_range(self, range_between(first.as<long>(), second.as<long>()));
        long threads = second.is("integer") ? second.as<long>() : 0; // or else it is AUTO
        return keep_range(self, join(0, 0, first.as<long>(), 1, 0, threads, 1));
    }
    MODEL("destructor set_chunk_size set_scratch_size")
    static constexpr any &change_nothing(any &self) { return self; }

    static constexpr any &keep_range(any &self, long range) {
        forget(self.address(), self.size());
        word_of(self) = range;
        return self;
    }
    static constexpr long dimensions(any &policy) {
        any &given = template_arguments(find_type("Kokkos::Rank", 0, policy));
        return given.is("integer") ? given.as<long>() : 1;
    }
    static constexpr long bound(any &bounds, long axis) {
        return bounds.part(0).is("void") ? bounds[axis].as<long>()
                                         : bounds.part(0).pointer()[axis].as<long>();
    }
    static constexpr long box(any &lower, any &upper, long rank) {
        if (rank <= 0)
            return 0;
        long first = bound(lower, rank - 1);
        return join(box(lower, upper, rank - 1), first, bound(upper, rank - 1) - first, 1);
    }
    // Its steps are 1 even if nothing else is known of it.
    static constexpr long range_of(long kept, long rank) {
        return rank > 0 ? join(range_of(kept, rank - 1), first_of(kept, rank - 1),
                               count_of(kept, rank - 1), 1)
                        : 0;
    }
};

struct MODEL("Kokkos::Impl::CudaTeamMember") kokkos_team_member {
    static constexpr long league_rank() { return builtin(team_index); }
    static constexpr long league_size() { return builtin(team_count); }
    static constexpr long team_rank() { return builtin(thread_index); }
    MODEL("team_size") static constexpr long threads() { return builtin(team_size); }
    MODEL("team_scratch team_shmem") static constexpr any &team_scratch() {
        return scratch(in_shared);
    }
    static constexpr any &thread_scratch() { return scratch(in_thread); }

    static constexpr any &scratch(space where) {
        any &made = result().inner().some();
        word_of(made) = where;
        return made;
    }
};

// A reducer keeps where its result goes.
struct MODEL("Kokkos::@(Sum|Prod|Min|Max|LAnd|LOr|BAnd|BOr|MinLoc|MaxLoc|MinMax|MinMaxLoc)")
    kokkos_reducer {
    void *target;

    constexpr void constructor(any &self, any &given) {
        forget(self.address(), self.size());
        if (given.is("Kokkos::View"))
            escape(kokkos_owners::of(given));
        target = given.is("Kokkos::View") ? kokkos_view::pointer(given)
                 : is_reducer(given)      ? given.view<kokkos_reducer>().target
                                          : given.address();
    }
    static constexpr void destructor() {}

    static constexpr bool is_reducer(any &object) {
        return object.is(
            "Kokkos::@(Sum|Prod|Min|Max|LAnd|LOr|BAnd|BOr|MinLoc|MaxLoc|MinMax|MinMaxLoc)");
    }
};

struct MODEL("Kokkos::@(Cuda|Serial|OpenMP|Timer|Impl::ViewCtorProp)") kokkos_bystander {
    MODEL("destructor seconds reset") static constexpr any &change_nothing() { return nothing(); }
};

struct MODEL("Kokkos") kokkos_patterns {
    static constexpr any &parallel_for(any &operands) { return dispatch(false, operands); }
    MODEL("parallel_reduce parallel_scan") static constexpr any &accumulate(any &operands) {
        return dispatch(true, operands);
    }
    // The team comes first.
    MODEL("TeamThreadRange TeamVectorRange ThreadVectorRange")
    static constexpr any &nested_range(any &, any &first, any &second) {
        return kokkos_policy::keep_range(
            result(), second.is("void") ? range_between(0, first.as<long>())
                                        : range_between(first.as<long>(), second.as<long>()));
    }
    // A value that follows the body is handed to all of the team.
    static constexpr void single(any &who, any &body, any &value) {
        bool is_per_team = who.is("Kokkos::Impl::ThreadSingleStruct");
        if (!is_per_team || builtin(thread_index) == 0)
            call_body(0, 0, count(value), body, nothing());
        if (is_per_team && count(value))
            barrier();
        store_results(value);
    }

    static constexpr any &dispatch(bool accumulates, any &operands) {
        any &policy = rest(operands.is("array pointer std::basic_string"), operands);
        any &body = pick(1, policy);
        if (!body.is_functor())
            return decline();
        if (policy.is("Kokkos::Impl::*BoundariesStruct Kokkos::@(Team|Thread)*MDRange"))
            run_nested(accumulates, pick(0, policy), body);
        else if (!run_outermost(accumulates, pick(0, policy), body))
            return decline();
        // A functor's `final` may take the place of a result.
        if (accumulates && !pick(2, policy).is("Kokkos::View"))
            wait();
        store_results(rest(2, policy));
        return nothing();
    }

    // With only a count for a policy, the functor may name its execution space.
    static constexpr bool run_outermost(bool accumulates, any &policy, any &body) {
        bool is_count = policy.is("integer");
        bool is_own = is_count && body.has_alias("execution_space device_type");
        any &properties = is_own ? template_arguments(body) : policy;
        bool names_cuda = !find_type("Kokkos::Cuda*", 0, properties).is("void");
        bool on_host = !body.is_for_device() || kokkos_space(properties) == in_host;
        if (is_on_device() || (!is_count && !policy.is("Kokkos::@(Range|MDRange|Team)Policy")) ||
            (is_own && on_host == names_cuda && body.is_for_device()))
            return false;
        if (policy.is("Kokkos::TeamPolicy")) {
            run_teams(on_host, accumulates, policy, body);
            return true;
        }
        long range =
            is_count ? range_between(0, policy.as<long>())
                     : kokkos_policy::range_of(word_of(policy), kokkos_policy::dimensions(policy));
        if (on_host)
            loops::run(range, accumulates, body, policy);
        else
            launch_loop(range, -1, accumulates, body, policy);
        return true;
    }
    static constexpr void run_teams(bool on_host, bool accumulates, any &policy, any &body) {
        long teams = count_of(word_of(policy), 0), threads = count_of(word_of(policy), 1);
        if (!on_host)
            return launch_teams(join(0, teams, 1, 1), join(0, threads, 1, 1), accumulates, body,
                                policy);
        for (long team = 0; team < teams; team++)
            call_body(0, 0, accumulates, body, policy);
    }
    static constexpr void run_nested(bool accumulates, any &range, any &body) {
        if (range.is("*MDRange"))
            return loops::run_somehow(body);
        long kept = kokkos_policy::range_of(word_of(range), 1);
        if (is_on_device() && range.is("*::ThreadVector*"))
            leave_unchecked("races between the vector lanes");
        if (!is_on_device() || range.is("*::ThreadVector*"))
            return loops::run(kept, accumulates, body, nothing());
        long first = first_of(kept, 0), end = first + count_of(kept, 0), step = builtin(team_size);
        for (long index = first + builtin(thread_index); index < end; index += step)
            call_body(join(0, index), 0, accumulates, body, nothing());
        if (accumulates)
            barrier();
    }

    // Each is a variable, an array, a view or a reducer.
    static constexpr void store_results(any &results) {
        if (!count(results))
            return;
        if (results.is("Kokkos::View"))
            forget(kokkos_view::pointer(results), -1);
        else if (kokkos_reducer::is_reducer(results))
            forget(results.view<kokkos_reducer>().target, -1);
        else if (results.is("pointer"))
            forget(results.as<void *>(), -1);
        else if (results.is("record"))
            expose(results.address()); // the user's own reducer may point to the result
        else
            forget(results.address(), results.size());
        store_results(rest(1, results));
    }
};

} // namespace __cudalint
