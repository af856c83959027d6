// A launch of a fixed size gives each element a thread, and nothing holds the count to that size.
#include "analysis/bounds/reach.h"
#include "rules/scale/launch.h"

// Whether the extents that an index follows are all constants.
static bool has_fixed_range(const Launch *launch, Term index) {
    bool is_fixed = (index->depends & DEPENDS_THREAD) && !index->range.low &&
                    !(index->depends & (DEPENDS_OPAQUE | DEPENDS_ITERATION));
    for (int axis = 0; axis < 3; axis++)
        is_fixed &= (!(index->depends & (DEPENDS_THREAD_X << axis)) ||
                     term_is_constant(launch->block[axis].term)) &&
                    (!(index->depends & (DEPENDS_BLOCK_X << axis)) ||
                     term_is_constant(launch->grid[axis].term));
    return is_fixed;
}

// Any other test of the count, as in a loop, may be that of code which takes the rest.
static bool is_only_use(const Engine *engine, const Launch *launch, const Limit *limit) {
    TermList sizes = {0};
    opaque_atoms(engine, limit->bound, &sizes);
    for (int axis = 0; axis < 3; axis++)
        if (term_contains_any(launch->grid[axis].term, &sizes))
            return false;
    EACH(test, &launch->run->comparisons) {
        Term left = test->operands[0].term, right = test->operands[1].term;
        if (((left->depends | right->depends) & (DEPENDS_THREAD | DEPENDS_PER_THREAD)) &&
            left != limit->bound && right != limit->bound &&
            (term_contains_any(left, &sizes) || term_contains_any(right, &sizes)))
            return false;
    }
    return true;
}

// Whether the test picks the threads that have an element of a caller's. One that gives the others
// work there too only tells two roles apart.
static bool picks_elements(const Engine *engine, const Launch *launch, const Limit *limit) {
    Term passes = term_less(engine->terms, limit->index.term, limit->bound);
    bool has_element = false;
    EACH(access, &launch->run->accesses) {
        const Region *region = access->target.region;
        if (!region || region->space == SPACE_LOCAL || region->space == SPACE_SHARED ||
            !(access->target.offset->depends & DEPENDS_THREAD))
            continue;
        Verdict verdict = term_decide(engine->terms, access->guard, passes);
        if (verdict == NEVER)
            return false;
        has_element |= verdict == ALWAYS;
    }
    return has_element;
}

static void examine(Check *check, const Launch *launch, const Limit *limit) {
    const Engine *engine = check->engine;
    int64_t reach = reach_of_blocks(block_sample(engine, launch, LARGE_BLOCK), limit);
    Threshold threshold;
    if (reach >= INT32_MAX || limit->bound->range.high <= reach ||
        !is_only_use(engine, launch, limit) || !picks_elements(engine, launch, limit) ||
        !may_attempt(check, launch->site.location) ||
        !pose_threshold(engine, launch, value_of(limit->bound), reach,
                        launch_fits(engine, launch, NULL), &threshold) ||
        !find_threshold(engine, &threshold) || !is_input_supported(engine, &threshold))
        return;
    Finding *finding = report_limit(
        check, &threshold, launch->site,
        arena_format(engine->arena, "the threads reach only %s elements, and leave some out %s",
                     describe_number(engine, reach), describe_threshold(engine, &threshold)));
    add_note(check, finding, limit->location,
             "each thread takes an element if it passes this test");
    note_callers(check, finding, launch->site);
    add_help(check, finding,
             "let each thread loop, size the launch by the count, or check the count");
}

static void on_kernel(Check *check, const Launch *launch) {
    if (!launch->run || !launch->run->is_complete || launch->is_repeat ||
        !is_configured_here(launch))
        return;
    EACH(limit, kernel_limits(check->engine, launch))
        if (!limit->is_inclusive && !term_is_constant(limit->bound) &&
            has_fixed_range(launch, limit->index.term))
            examine(check, launch, limit);
}

const Rule rule_reach_limit = {
    .on_return = remember_result, .on_access = remember_load, .on_kernel = on_kernel};
