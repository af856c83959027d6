// A warp lacks lanes where its block ends, or where the threads past the end of the data leave.
#include "rules/barrier/missing_lanes.h"

#include "analysis/bounds/rounded.h"
#include "models/device/primitives.h"
#include "rules/support/witness.h"

#include <inttypes.h>

enum {
    PART_WARP_BLOCK = 40, // a warp and a quarter
    HALF_WARP = WARP_SIZE / 2,
};

// How far up a shuffle across the whole warp reads; 0 for any other operation.
static int64_t distance_of(const Barrier *barrier) {
    WarpOperands operands = warp_operands(barrier->call);
    Term distance = operands.lane.value.term;
    bool is_whole = primitive_of(barrier->call) == PRIMITIVE_SHUFFLE_DOWN &&
                    is_full_mask(operands.mask.value.term) &&
                    term_is(operands.width.value.term, WARP_SIZE);
    return is_whole && term_is_constant(distance) && distance->value < WARP_SIZE ? distance->value
                                                                                 : 0;
}

// A block of `min(n, 256)` threads says that n may be small, and so not a multiple of a warp.
static Sample *part_warp_sample(const Engine *engine, const Launch *launch, int64_t *threads) {
    Term extent = without_wraps(engine->terms, launch->block[0].term);
    TermList sizes = {0};
    opaque_atoms(engine, extent, &sizes);
    if (launch->is_assumed || !term_is(launch->block[1].term, 1) ||
        !term_is(launch->block[2].term, 1) || term_is_lost(extent) || sizes.count > 1 ||
        (sizes.count && extent->kind != TERM_CHOICE))
        return NULL;
    Sample *sample = NULL;
    *threads = 0;
    for (int64_t each = 1; each <= MOST_IN_A_VECTOR && *threads < PART_WARP_BLOCK; each *= 2) {
        sample = sample_create(engine, launch);
        sample_bind(sample, extent, PART_WARP_BLOCK * each);
        *threads = witness_value(&sample->chosen, extent);
    }
    if (*threads % WARP_SIZE == 0 || *threads < WARP_SIZE ||
        (sizes.count && *threads != PART_WARP_BLOCK))
        return NULL;
    sample_finish(sample);
    return sample;
}

// Code that compares the lane it reads from with something drops what a missing lane gives.
static bool tests_source(const Engine *engine, const Launch *launch, const Valuation *caller,
                         int64_t source) {
    bool is_tested = false;
    EACH(test, &launch->run->comparisons) {
        Term difference =
            term_subtract(engine->terms, test->operands[0].term, test->operands[1].term);
        for (int side = 0; side < 2; side++) {
            Term operand = test->operands[side].term;
            is_tested |= (difference->depends & DEPENDS_THREAD) && operand->depends &&
                         witness_value(caller, operand) % WARP_SIZE == source % WARP_SIZE;
        }
    }
    return is_tested && heuristic(engine, "source-lane-is-tested");
}

// The first lane of a part-full warp, which gathers a reduction, reads a lane past the block's end.
static void check_last_warp(Check *check, const Launch *launch, Sample *sample, int64_t threads,
                            const Barrier *barrier) {
    const Engine *engine = check->engine;
    int64_t distance = distance_of(barrier), first = threads - (threads % WARP_SIZE), passes;
    if (first + distance < threads)
        return;
    Valuation caller = {0};
    PUSH(engine->arena, &caller, (Binding){launch->thread[0], first});
    EACH(size, &sample->chosen)
        PUSH(engine->arena, &caller, *size);
    bool is_decided = term_value(&caller, barrier->guard, &passes);
    if ((is_decided ? !passes : (barrier->guard->depends & DEPENDS_THREAD) != 0) ||
        is_impossible(engine, sample_term(sample, barrier->facts)) ||
        tests_source(engine, launch, &caller, distance))
        return;
    Finding *finding =
        report(check, barrier->site.location,
               "%s reads lane %" PRId64 " with %s, but the block ends after %" PRId64 " threads%s",
               describe_thread(engine, &(Thread){.index = {first}}, false),
               distance + engine->unit->language->first_index, barrier->call->function->name,
               threads, describe_sizes(engine, launch, &sample->chosen, (Value){0}));
    finding->severity = SEVERITY_WARNING;
    note_callers(check, finding, barrier->site);
    add_help(check, finding, "round the block up to a multiple of 32 threads");
}

static Valuation in_last_block(const RoundedAxis *rounded, int64_t thread) {
    Arena *arena = rounded->engine->arena;
    Valuation values = {0};
    PUSH(arena, &values, (Binding){rounded->launch->thread[0], thread});
    PUSH(arena, &values, (Binding){rounded->block, rounded->last_block});
    EACH(size, &rounded->sample->chosen)
        PUSH(arena, &values, *size);
    return values;
}

// Whether a thread of the last block passes the tests that tell threads apart.
static Verdict takes_part(const RoundedAxis *rounded, const Barrier *barrier, int64_t thread) {
    Valuation values = in_last_block(rounded, thread);
    Parts tests = term_conjuncts(&barrier->guard);
    for (size_t index = 0; index < tests.count; index++) {
        int64_t passes;
        if (!(tests.items[index]->depends & (DEPENDS_THREAD | DEPENDS_PER_THREAD)))
            continue;
        if (!term_value(&values, tests.items[index], &passes))
            return MAYBE;
        if (!passes)
            return NEVER;
    }
    return ALWAYS;
}

// A grid that is rounded up says that the data may end anywhere, and so inside a warp.
static void check_end_of_data(Check *check, const RoundedAxis *rounded, const Barrier *barrier) {
    const Engine *engine = check->engine;
    const Launch *launch = rounded->launch;
    int64_t threads = witness_value(&rounded->sample->chosen, launch->block[0].term);
    for (int64_t first = 0; first + WARP_SIZE <= threads; first += WARP_SIZE) {
        bool has_upper_half = takes_part(rounded, barrier, first + HALF_WARP) != NEVER;
        int64_t reader = has_upper_half ? first + HALF_WARP - 1 : first;
        int64_t lane = reader + HALF_WARP - first;
        Valuation caller = in_last_block(rounded, reader);
        if (takes_part(rounded, barrier, reader) != ALWAYS ||
            takes_part(rounded, barrier, reader + HALF_WARP) != NEVER ||
            tests_source(engine, launch, &caller, lane))
            continue;
        Finding *finding = report(
            check, barrier->site.location,
            "%s reads lane %" PRId64 " with %s, but that lane has no element and skips the call%s",
            describe_thread(engine, &(Thread){{reader}, {rounded->last_block}, NULL}, true),
            lane + engine->unit->language->first_index, barrier->call->function->name,
            describe_sizes(engine, launch, &rounded->sample->chosen, (Value){0}));
        finding->severity = SEVERITY_WARNING;
        note_callers(check, finding, barrier->site);
        add_help(check, finding,
                 "keep the threads past the end in the reduction, with a neutral value");
        return;
    }
}

// The first step of a reduction over a warp, behind a test of the thread's place in the grid.
static bool is_guarded_reduction(const Barrier *barrier) {
    return (barrier->guard->depends & DEPENDS_THREAD_X) &&
           (barrier->guard->depends & DEPENDS_BLOCK_X) && distance_of(barrier) == HALF_WARP;
}

void check_missing_lanes(Check *check, const Launch *launch) {
    const Engine *engine = check->engine;
    int64_t threads = 0;
    Sample *part_warp = part_warp_sample(engine, launch, &threads);
    const Barrier *reduction = NULL;
    EACH(barrier, &launch->run->barriers) {
        if (part_warp)
            check_last_warp(check, launch, part_warp, threads, barrier);
        if (!reduction && is_guarded_reduction(barrier))
            reduction = barrier;
    }
    if (!reduction || launch->is_assumed || has_rows(engine, launch) ||
        has_reported(check, reduction->site.location))
        return;
    RoundedAxes axes = rounded_axes(engine, launch);
    EACH(rounded, &axes)
        if (rounded->block == launch->block_index[0] && next_part_full_sample(rounded))
            check_end_of_data(check, rounded, reduction);
}
