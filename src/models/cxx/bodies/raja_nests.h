// The model of RAJA::kernel, whose policy is a tree of statements that is walked here.
//
// The walk carries a range with one axis for each segment, and a loop narrows its axis to one
// index. Statements whose lambdas all lie in the same parallel loops are one launch. Any others are
// split into several, as if all threads waited for each other in between, and that is a gap.
#pragma once
#pragma clang system_header

#include "raja.h"

namespace __cudalint {

// What can be told from the types of statements.
struct raja_statements {
    enum {
        no_lambda = -1,
        mixed = -2
    };

    static constexpr bool is_loop(any &statement) {
        return statement.is("RAJA::statement::For RAJA::statement::ForICount");
    }
    static constexpr bool is_tile(any &statement) { return statement.is("RAJA::statement::Tile*"); }
    static constexpr bool is_kernel(any &statement) {
        return statement.is("RAJA::statement::CudaKernel*");
    }
    static constexpr bool is_lambda(any &statement) {
        return statement.is("RAJA::statement::Lambda");
    }
    static constexpr bool has(any &found) { return !found.is("void"); }
    static constexpr bool has_barrier(any &statements) {
        return has(find_type("RAJA::statement::CudaSync*", 0, statements));
    }
    // The segment of a loop or a tile, or the body of a lambda.
    static constexpr long number_of(any &statement) {
        return template_arguments(statement).as<long>();
    }
    // The statements that one encloses come after its other arguments.
    static constexpr any &from_first_statement(any &arguments) {
        bool is_statement =
            arguments.is("RAJA::statement::*") && !arguments.is("RAJA::statement::Param");
        return !count(arguments) || is_statement ? arguments
                                                 : from_first_statement(rest(1, arguments));
    }
    static constexpr any &inside(any &statement) {
        return from_first_statement(template_arguments(statement));
    }
    // The policy of a loop or a tile is the last of those.
    static constexpr any &policy_of(any &statement) {
        return pick(-1 - count(inside(statement)), template_arguments(statement));
    }
    static constexpr bool is_parallel(any &statement) {
        return policy_of(statement).is("*::cuda_indexer");
    }
    static constexpr long own_axis(any &statement) {
        return is_loop(statement) && is_parallel(statement) ? 1L << number_of(statement) : 0;
    }

    // The parallel axes around every lambda, if they are the same for all.
    static constexpr long shared_axes(long around, any &statements) {
        if (!count(statements))
            return no_lambda;
        long first = is_lambda(statements)
                         ? around
                         : shared_axes(around | own_axis(statements), inside(statements));
        long others = shared_axes(around, rest(1, statements));
        return first == no_lambda ? others : others == no_lambda || others == first ? first : mixed;
    }

    static constexpr bool are_followed(bool on_device, any &statements) {
        return !count(statements) ||
               (is_followed(on_device, pick(0, statements)) &&
                are_followed(on_device || is_kernel(statements), inside(statements)) &&
                are_followed(on_device, rest(1, statements)));
    }
    static constexpr bool is_followed(bool on_device, any &statement) {
        if (!is_loop(statement) && !is_tile(statement))
            return statement.is(
                       "RAJA::statement::@(Lambda|CudaKernel*|CudaSync*|InitLocalMem|Region)") ||
                   (!on_device && statement.is("RAJA::statement::Collapse"));
        if (is_parallel(statement))
            return on_device;
        // All tiles are taken at once, which would undo a barrier between one and the next.
        return raja_functions::is_for_host(policy_of(statement)) &&
               !(is_tile(statement) && has_barrier(statement));
    }
};

struct MODEL("__cudalint::raja_nest") raja_nest : raja_statements {
    // What one thread does.
    static constexpr void run(long range, bool, any &, any &statement, any &bodies) {
        walk(range, 0, false, statement, bodies);
    }

    // While `is_split`, the host walks a kernel's statements, and puts off the parallel loops
    // `around` them until it launches one.
    static constexpr void walk_all(long range, long around, bool is_split, any &statements,
                                   any &bodies) {
        if (!count(statements))
            return;
        walk(range, around, is_split, pick(0, statements), bodies);
        walk_all(range, around, is_split, rest(1, statements), bodies);
    }
    static constexpr void walk(long range, long around, bool is_split, any &statement,
                               any &bodies) {
        bool starts = is_kernel(statement) && !is_on_device();
        if (starts || is_split)
            launch(range, around, statement, bodies);
        else if (is_lambda(statement))
            call(range, template_arguments(statement), bodies);
        else
            enter(range, 0, false, statement, bodies);
        any &options = template_arguments(find_type("*::cuda_explicit_launch", 0, statement));
        if (starts && (!count(options) || !options.as<long>()))
            wait();
    }
    static constexpr void enter(long range, long around, bool is_split, any &statement,
                                any &bodies) {
        if (is_tile(statement) && is_parallel(statement) &&
            !(parallel_axes(0, statement) >> number_of(statement) & 1))
            leave_unchecked("races between the tiles");
        long axis = is_loop(statement) ? number_of(statement) : 0, total = count_of(range, axis);
        if (!is_loop(statement) || (is_known(total) && total == 1) ||
            (is_split && is_parallel(statement)))
            return walk_all(range, around | own_axis(statement), is_split, inside(statement),
                            bodies);
        for (long done = 0; done < total; done++)
            walk_all(narrowed(range, axis, done, rank_of(range)), around, is_split,
                     inside(statement), bodies);
    }
    static constexpr void launch(long range, long around, any &statement, any &bodies) {
        long axes = shared_axes(around, statement);
        if (axes == no_lambda)
            return;
        if (axes == mixed || has_barrier(statement)) {
            leave_unchecked("races between the lambdas");
            return enter(range, around, true, statement, bodies);
        }
        any &first = template_arguments(find_type("RAJA::statement::Lambda", 0, statement));
        launch_nest("__cudalint::raja_nest", range, axes, is_in_order(0, first),
                    pick(first.as<long>(), bodies), statement, bodies);
    }
    // A lambda with no list of arguments takes every segment. Parameters get unknown values.
    static constexpr void call(long range, any &arguments, any &bodies) {
        long taken = count(arguments) == 1 ? range : chosen(range, 0, 0, arguments);
        loops::run(taken, false, pick(arguments.as<long>(), bodies), nothing());
    }

    static constexpr long parallel_axes(long skipped, any &statement) {
        any &loop = find_type("RAJA::statement::@(For|ForICount)", skipped, statement);
        return has(loop) ? own_axis(loop) | parallel_axes(skipped + 1, statement) : 0;
    }
    static constexpr long with_axis(long list, long range, long axis) {
        return join(list, first_of(range, axis), count_of(range, axis), stride_of(range, axis));
    }
    static constexpr long narrowed(long range, long axis, long done, long rank) {
        if (rank <= 0)
            return 0;
        long before = narrowed(range, axis, done, rank - 1), step = stride_of(range, axis);
        return rank - 1 != axis
                   ? with_axis(before, range, rank - 1)
                   : join(before, loops::index_at(first_of(range, axis), step, done), 1, step);
    }
    // A kind and a number.
    static constexpr any &argument(long position, any &arguments) {
        return template_arguments(find_type("RAJA::internal::LambdaArg", position, arguments));
    }
    static constexpr bool is_segment(any &given) { return given.is("*::lambda_arg_seg_t"); }
    // The axes of the segments that come first among a lambda's arguments.
    static constexpr long chosen(long range, long taken, long position, any &arguments) {
        any &given = argument(position, arguments);
        if (is_segment(given))
            return chosen(range, with_axis(taken, range, pick(1, given).as<long>()), position + 1,
                          arguments);
        if (has(find_type("*::lambda_arg_seg_t", position, arguments)) ||
            has(find_type("*::lambda_arg_offset_t", 0, arguments)))
            leave_unchecked("races and bounds that depend on some of the indices");
        return taken;
    }
    static constexpr bool is_in_order(long position, any &arguments) {
        any &given = argument(position, arguments);
        return !is_segment(given) ||
               (pick(1, given).as<long>() == position && is_in_order(position + 1, arguments));
    }
};

struct MODEL("RAJA") raja_nest_functions : raja_statements {
    // Parameters and a resource may come before the bodies.
    MODEL("kernel kernel_resource kernel_param kernel_param_resource")
    static constexpr void kernel(any &segments, any &operands) {
        any &policy = pick(0, template_arguments()), &statements = inside(policy);
        any &bodies = rest(functor_position(operands), operands);
        if (!count(statements) || !are_followed(false, statements) ||
            length(word_of(segments)) <= 0 || !are_plain(template_arguments(segments))) {
            leave_unchecked("races and bounds in the lambdas");
            return run_somehow(has(find_type("RAJA::statement::CudaKernel*", 0, policy)), bodies);
        }
        if (has(find_type("RAJA::statement::@(ForICount|TileTCount|InitLocalMem)", 0, policy)))
            leave_unchecked("races and bounds that depend on the parameters");
        raja_nest::walk_all(word_of(segments), 0, false, statements, bodies);
        // The parameters may be reductions, whose results are waited for.
        if (has(find_type("RAJA::expt::*", 0, pick(0, operands)))) {
            wait();
            expose(operands.address());
        }
    }

    // An index that has a class of its own is not followed.
    static constexpr bool are_plain(any &segments) {
        return !count(segments) || (raja_segment::has_range(segments) &&
                                    segments.part(0).is("integer") && are_plain(rest(1, segments)));
    }
    // Each lambda runs with unknown indices, and on the device in one thread.
    static constexpr void run_somehow(bool on_device, any &bodies) {
        if (!count(bodies))
            return;
        if (bodies.is_functor() && on_device)
            launch_loop(0, 0, false, pick(0, bodies), nothing());
        else if (bodies.is_functor())
            while (unknown())
                call_body(0, 0, false, pick(0, bodies), nothing());
        wait();
        run_somehow(on_device, rest(1, bodies));
    }
};

} // namespace __cudalint
