// A block that has exactly one thread for each element of a round row is made for such rows. If it
// is capped, the code expects longer rows; if it is rounded up, it expects ragged ones. A row's
// length is the distance from one block's elements to the next's.
#include "analysis/bounds/rows.h"

#include <sys/param.h>

enum {
    ROUND_ROW = 128,
    RAGGED_ROW = 40, // a warp and a quarter
};

typedef struct {
    const Engine *engine;
    const Launch *launch;
    Term extent;
    TermList sizes; // its unknowns
} Rows;

static bool begin(const Engine *engine, const Launch *launch, Rows *rows) {
    *rows = (Rows){engine, launch, .extent = without_wraps(engine->terms, launch->block[0].term)};
    opaque_atoms(engine, rows->extent, &rows->sizes);
    for (int axis = 0; axis < 3; axis++)
        if (term_contains_any(launch->grid[axis].term, &rows->sizes))
            return false;
    return rows->sizes.count && !rows->extent->symbol && !may_be_round(engine, rows->extent) &&
           !(rows->extent->depends & DEPENDS_ITERATION) && term_is(launch->block[1].term, 1) &&
           term_is(launch->block[2].term, 1);
}

static bool is_in_global_memory(const Access *access) {
    const Region *region = access->target.region;
    return !region || (region->space != SPACE_SHARED && region->space != SPACE_LOCAL);
}

// The bytes from one thread's element to the next's, or 0 if the access is of another kind.
static int64_t thread_step(const Rows *rows, const Access *access) {
    Term offset = access->target.offset, step, rest;
    if (access->target.kind != TARGET_REGION || !is_in_global_memory(access) ||
        !(offset->depends & DEPENDS_THREAD) || (offset->depends & DEPENDS_PER_BLOCK) ||
        !term_contains_any(offset, &rows->sizes) ||
        !term_linear_in(rows->engine->terms, without_wraps(rows->engine->terms, offset),
                        rows->launch->thread[0], &step, &rest))
        return 0;
    return term_is_constant(step) ? MAX(0, step->value) : 0;
}

// The block and the row when the first size has a value and the others are 1. Any other unknown is
// large, so that it cannot pass for the row's length.
static RowMismatch measure(const Rows *rows, const Access *access, int64_t size) {
    const Engine *engine = rows->engine;
    Sample *sample = sample_create(engine, rows->launch);
    sample_bind(sample, rows->sizes.items[0], size);
    sample_bind(sample, rows->extent, 1);
    Sample *whole = sample_create(engine, rows->launch);
    EACH(binding, &sample->chosen)
        sample_bind(whole, binding->atom, binding->value);
    sample_bind(whole, access->target.offset, LARGE_SIZE + 1);
    Valuation *values = &whole->chosen;
    int64_t step = thread_step(rows, access);
    int64_t first = witness_value(values, access->target.offset), nearest = INT64_MAX;
    for (int axis = 0; axis < 3; axis++) {
        PUSH(engine->arena, values, (Binding){rows->launch->block_index[axis], 1});
        int64_t distance = witness_value(values, access->target.offset) - first;
        nearest = distance > 0 ? MIN(nearest, distance) : nearest;
        values->count--;
    }
    return (RowMismatch){access, sample, witness_value(values, rows->extent),
                         nearest == INT64_MAX || !step ? 0 : nearest / step};
}

// How many units of the size make an element, if the block fits a round row exactly; or 0.
static int64_t size_per_element(const Rows *rows, const Access *access) {
    if (!thread_step(rows, access))
        return 0;
    for (int64_t size = ROUND_ROW; size <= (int64_t)ROUND_ROW * MOST_IN_A_VECTOR; size *= 2) {
        RowMismatch round = measure(rows, access, size);
        if (round.elements >= WARP_SIZE && round.threads == round.elements)
            return MAX(1, size / round.elements);
    }
    return 0;
}

static bool is_allowed(const Rows *rows, const RowMismatch *found) {
    const Engine *engine = rows->engine;
    Term known = known_of(engine, &rows->sizes);
    known = term_and(engine->terms, known, found->access->facts);
    return found->threads <= MAX_BLOCK_THREADS &&
           !is_impossible(engine, sample_term(found->sample, known));
}

// Whether a thread may go on to further elements, in a loop or in unrolled code.
static bool may_step_along(const Rows *rows, const Access *access, int64_t threads) {
    Term offset = access->target.offset;
    if (!is_in_global_memory(access) || access->target.kind != TARGET_REGION)
        return is_in_global_memory(access);
    if (!(offset->depends & (DEPENDS_THREAD | DEPENDS_PER_THREAD)))
        return false;
    offset = without_wraps(rows->engine->terms, offset);
    Parts summands = term_summands(&offset);
    for (size_t index = 0; index < summands.count; index++)
        if ((summands.items[index]->depends & (DEPENDS_ITERATION | DEPENDS_PER_BLOCK)) &&
            !term_contains_any(summands.items[index], &rows->sizes))
            return true;
    return term_contains(offset, rows->extent) || term_constant_part(offset) >= threads;
}

bool find_row_past_cap(const Engine *engine, const Launch *launch, RowMismatch *found) {
    Rows rows;
    if (!is_chosen_block(engine, launch) || !begin(engine, launch, &rows))
        return false;
    *found = (RowMismatch){0};
    EACH(access, &launch->run->accesses) {
        int64_t unit =
            found->access || access->kind == ACCESS_READ ? 0 : size_per_element(&rows, access);
        if (unit)
            *found = measure(&rows, access, unit * 2 * MAX_BLOCK_THREADS);
    }
    if (!found->access || found->threads >= found->elements)
        return false;
    EACH(access, &launch->run->accesses)
        if (may_step_along(&rows, access, found->threads))
            return false;
    return is_allowed(&rows, found);
}

// A test that cannot be decided may be the one that stops the thread, if it is about threads.
static bool lets_through(const Rows *rows, const RowMismatch *found) {
    const Engine *engine = rows->engine;
    Term guard = sample_term(found->sample, found->access->guard);
    Parts tests = term_conjuncts(&guard);
    for (size_t index = 0; index < tests.count; index++) {
        unsigned depends = tests.items[index]->depends;
        if ((depends & (DEPENDS_THREAD | DEPENDS_PER_THREAD)) &&
            (depends & (DEPENDS_OPAQUE | DEPENDS_BLOCK)))
            return false;
    }
    return !is_impossible(engine, term_substitute(engine->terms, guard, rows->launch->thread[0],
                                                  term_constant(engine->terms, found->elements)));
}

bool find_thread_past_row(const Engine *engine, const Launch *launch, RowMismatch *found) {
    Rows rows;
    if (!begin(engine, launch, &rows))
        return false;
    EACH(access, &launch->run->accesses) {
        int64_t unit = size_per_element(&rows, access);
        if (!unit)
            continue;
        *found = measure(&rows, access, RAGGED_ROW * unit);
        if (found->elements == RAGGED_ROW && found->threads > found->elements &&
            lets_through(&rows, found) && is_allowed(&rows, found))
            return true;
    }
    return false;
}
