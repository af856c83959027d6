// What models of a library's parallel loops can use. parallel.c performs the functions that have no
// bodies.
//
// A loop's range is a shape whose strides are its steps. A step of 0 means indices that are not
// known. The body's integer parameters get the indices, one of the type of `given` gets that, and
// the others get unknown values. Of several call operators, one is chosen by the number of indices,
// by whether it `accumulates` into references, and by any tag among the template arguments of
// `given`.
#pragma once
#pragma clang system_header

#include "arrays.h"

namespace __cudalint {

void call_body(long indices, long more_indices, bool accumulates, any &body, any &given);

// Neither waits. Up to three of the axes whose bits are set run in parallel, and the others in
// turn.
void launch_loop(long range, long parallel_axes, bool accumulates, any &body, any &given);
// The same, but each thread calls `run` in the model of that name. It gets the range with only its
// own index along the parallel axes, and then the other operands. Messages name the axes after
// the body's parameters if it `names_axes`.
template <class... Any>
void launch_nest(const char *model, long range, long parallel_axes, bool names_axes, any &body,
                 Any &...others);
// Both lists have three items. The library chooses a number of threads that is 0.
void launch_teams(long teams, long threads, bool accumulates, any &body, any &given);

enum builtin_kind {
    thread_index = 0,
    team_index = 3,
    team_size = 6,
    team_count = 9
};
long builtin(long kind_plus_axis); // unknown on the host
bool is_on_device();
void barrier();                         // for the team
void leave_unchecked(const char *what); // records a gap, for something such as "races in the loop"

struct MODEL("__cudalint::loops") loops {
    // Runs every iteration in turn, on the side that is running.
    static constexpr void run(long range, bool accumulates, any &body, any &given) {
        nest(range, 0, 0, accumulates, body, given);
    }

    static constexpr void nest(long range, long axis, long indices, bool accumulates, any &body,
                               any &given) {
        if (axis >= rank_of(range))
            return call_body(indices, 0, accumulates, body, given);
        long first = first_of(range, axis), total = count_of(range, axis);
        long step = stride_of(range, axis);
        if (is_known(total) && total == 1)
            return nest(range, axis + 1, join(indices, index_at(first, step, 0)), accumulates, body,
                        given);
        for (long done = 0; done < total; done++)
            nest(range, axis + 1, join(indices, index_at(first, step, done)), accumulates, body,
                 given);
    }

    static constexpr long index_at(long first, long step, long done) {
        return is_known(step) && step == 0 ? (int)unknown() : first + done * step;
    }

    // For a construct inside a kernel of which it is not known which threads run what.
    static constexpr void run_somehow(any &body) {
        leave_unchecked("races and bounds in the loop");
        if (unknown() == 0)
            call_body(0, 0, false, body, nothing());
    }
};

constexpr long range_between(long begin, long end) { return join(0, begin, end - begin, 1); }

// The position of the first functor in a pack, or else the pack's length.
constexpr long functor_position(any &pack) {
    return count(pack) && !pack.is_functor() ? 1 + functor_position(rest(1, pack)) : 0;
}

} // namespace __cudalint
