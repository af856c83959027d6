// An empty input gives a grid of no blocks, and such a launch fails.
#include "rules/scale/launch.h"

static bool is_size_of_object(const Engine *engine, Term atom) {
    const IrNode *call = call_behind(engine, atom);
    const IrFunction *callee = call ? ir_callee(call) : NULL;
    return callee && callee->is_library && callee->owner;
}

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

static bool examine(Check *check, const Launch *launch, int axis) {
    const Engine *engine = check->engine;
    Threshold threshold;
    if (!pose_threshold(engine, launch, launch->grid[axis], 0, engine->one, &threshold))
        return false;
    for (size_t index = 0; index < threshold.inputs.count; index++) {
        const ScaleInput *input = &threshold.inputs.items[index];
        if (!may_be_empty(engine, input->atom) || !vanishes_with(engine, &threshold, index))
            continue;
        Finding *finding = report_limit(
            check, &(Threshold){0}, launch->site,
            arena_format(engine->arena,
                         "the launch fails when %s is 0: its grid then has no blocks along %c",
                         input->name, 'x' + axis));
        note_callers(check, finding, launch->site);
        add_help(check, finding, "skip the launch when there is no work");
        return true;
    }
    return false;
}

static void on_launch(Check *check, const Launch *launch) {
    if (is_configured_here(launch) && may_attempt(check, launch->site.location) &&
        !tests_for_work(check->engine))
        for (int axis = 0; axis < 3 && !examine(check, launch, axis); axis++)
            continue;
}

const Rule rule_empty_grid = {
    .on_return = remember_result, .on_access = remember_load, .on_launch = on_launch};
