// An empty input, or a small one that is rounded down, gives a grid of no blocks, and such a launch
// fails.
#include "analysis/bounds/rounded.h"
#include "base/text.h"
#include "rules/scale/launch.h"

typedef struct {
    int axis;
    bool is_block;
} Extent;

// Most callers never pass a count of zero. It is a real input where a check lets through just zero
// and above, or where the count is that of a library's container, which may always be empty.
static bool may_be_empty(const Engine *engine, Term atom) {
    return is_size_of_object(engine, atom) ||
           (atom->range.low < 0 && state_range(engine, atom).low == 0) ||
           !heuristic(engine, "plain-count-is-not-zero");
}

// A test that some object is not empty usually stands for all the sizes that it was made from.
static bool tests_for_work(const Engine *engine) {
    Term known = state_known(engine);
    TermList atoms = {0};
    opaque_atoms(engine, known, &atoms);
    EACH(atom, &atoms)
        if (is_size_of_object(engine, *atom) &&
            state_decide(engine, term_equal(engine->terms, *atom, engine->zero)) == NEVER &&
            state_range(engine, *atom).high >= INT32_MAX)
            return true;
    return false;
}

static void report_empty(Check *check, const Launch *launch, Extent extent, const char *condition,
                         const char *help) {
    Finding *finding = report_limit(
        check, &(Threshold){0}, launch->site,
        arena_format(check->engine->arena, "the launch fails when %s: its %s along %c", condition,
                     extent.is_block ? "block then has no threads" : "grid then has no blocks",
                     'x' + extent.axis));
    note_callers(check, finding, launch->site);
    add_help(check, finding, "%s", help);
}

static bool fails_when_empty(Check *check, const Launch *launch, int axis, Threshold *threshold) {
    const Engine *engine = check->engine;
    for (size_t index = 0; index < threshold->inputs.count; index++) {
        const ScaleInput *input = &threshold->inputs.items[index];
        if (may_be_empty(engine, input->atom) && vanishes_with(engine, threshold, index)) {
            report_empty(check, launch, (Extent){axis, false},
                         arena_format(engine->arena, "%s is 0", input->name),
                         "skip the launch when there is no work");
            return true;
        }
    }
    return false;
}

// A difference such as `n - 2` that comes to nothing leaves no work.
static bool drops_work(const Engine *engine, const Threshold *threshold, Term quotient) {
    Term dividend = without_wraps(engine->terms, quotient->operands[0]);
    if (is_rounded_up(dividend, divisor_of(engine, quotient)))
        return false;
    return dividend->kind == TERM_DIVIDE ? drops_work(engine, threshold, dividend)
                                         : threshold_value(engine, threshold, dividend) > 0;
}

static bool fails_when_small(Check *check, const Launch *launch, Extent extent,
                             Threshold *threshold) {
    const Engine *engine = check->engine;
    TermList quotients = {0};
    find_quotients(engine, threshold->amount, &quotients);
    if (!quotients.count || !vanishes_when_small(engine, threshold))
        return false;
    EACH(quotient, &quotients)
        if (!drops_work(engine, threshold, *quotient))
            return false;
    Builder text = {0};
    EACH(input, &threshold->inputs)
        builder_format(engine->arena, &text, "%s%s is %s", text.count ? " and " : "", input->name,
                       describe_number(engine, input->value));
    report_empty(check, launch, extent, builder_text(&text),
                 extent.is_block ? "round the number of threads up"
                                 : "round the number of blocks up");
    return true;
}

static void on_launch(Check *check, const Launch *launch) {
    const Engine *engine = check->engine;
    if (!is_configured_here(launch) || !may_attempt(check, launch->site.location))
        return;
    bool admits_nothing = !tests_for_work(engine);
    for (int axis = 0; axis < 3; axis++) {
        Threshold threshold;
        if (pose_threshold(engine, launch, launch->grid[axis], 0, engine->one, &threshold) &&
            (fails_when_small(check, launch, (Extent){axis, false}, &threshold) ||
             (admits_nothing && fails_when_empty(check, launch, axis, &threshold))))
            return;
        if (pose_threshold(engine, launch, launch->block[axis], 0, engine->one, &threshold) &&
            fails_when_small(check, launch, (Extent){axis, true}, &threshold))
            return;
    }
}

const Rule rule_empty_grid = {
    .on_return = remember_result, .on_access = remember_load, .on_launch = on_launch};
