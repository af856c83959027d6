// The kernel's own guard, `i < n`, says how many elements there are; without one, a division that
// drops a remainder does. Samples then show how far the grid's indices get.
#include "analysis/bounds/shortfall.h"

#include "analysis/bounds/capped.h"
#include "analysis/bounds/floored.h"
#include "analysis/bounds/reach.h"
#include "analysis/bounds/rows.h"
#include "analysis/threads/ragged.h"

#include <sys/param.h>

static bool is_block_index(Value value) {
    const IrNode *node = value.origin->node;
    return node->kind == IR_BUILTIN && node->builtin / 3 == BUILTIN_BLOCK_INDEX / 3;
}

typedef enum {
    BUFFER_NONE,
    BUFFER_UNFILLED,
    BUFFER_FILLED,
} BufferUse;

// Whether the kernel indexes a buffer that may have `count` rows or elements, and gets to its end.
static BufferUse use_of_buffers(Sample *sample, int64_t count) {
    const Engine *engine = sample->engine;
    BufferUse use = BUFFER_NONE;
    EACH(access, &sample->launch->run->accesses) {
        const Region *region = access->target.region;
        if (!region || region->kind != REGION_ALLOCATION || !region->size.term ||
            !(access->target.offset->depends & DEPENDS_FREE))
            continue;
        Term size = sample_term(sample, region->size.term);
        if (!term_is_constant(size) || size->value % count || !term_is_constant(access->bytes.term))
            continue;
        use = BUFFER_UNFILLED;
        Term offset = sample_term(sample, access->target.offset);
        Term is_last = term_less_equal(
            engine->terms, term_offset(engine->terms, size, -access->bytes.term->value), offset);
        Term guard = sample_term(sample, access->guard);
        if (!(offset->depends & DEPENDS_LOADED) &&
            !is_impossible(engine, term_and(engine->terms, guard, is_last)))
            return BUFFER_FILLED;
    }
    return use;
}

// A guard's bound may only be generous. It is the number of elements if a buffer has that many,
// and they are missed unless the kernel gets to the end of it in another way.
static bool leaves_buffer_unfilled(const Engine *engine, Sample *sample, int64_t count) {
    BufferUse use = use_of_buffers(sample, count);
    return use == BUFFER_UNFILLED || (use == BUFFER_NONE && sample->chosen.count) ||
           !heuristic(engine, "bound-is-a-buffer-size");
}

// Sizes that fill whole blocks, rising or falling. NULL unless the grid and the bound share theirs.
static Sample *size_sample(const Engine *engine, const Launch *launch, Term bound, bool is_rising) {
    Sample *sample = sample_create(engine, launch);
    sample_bind_block(sample, SMALL_BLOCK);
    TermList sizes = {0};
    TermList wanted = {0};
    for (int axis = 0; axis < 3; axis++)
        opaque_atoms(engine, launch->grid[axis].term, &sizes);
    opaque_atoms(engine, bound, &wanted);
    EACH(atom, &wanted)
        if (!list_contains(&sizes, *atom))
            return NULL;
    for (size_t index = 0; index < sizes.count; index++) {
        bool is_compared = map_get_pointer(&sample->bindings, sizes.items[index]);
        EACH(limit, kernel_limits(engine, launch))
            is_compared |= term_contains(limit->bound, sizes.items[index]);
        if (!is_compared)
            return NULL;
        size_t place = is_rising ? index : sizes.count - 1 - index;
        sample_bind(sample, sizes.items[index], MAX_BLOCK_THREADS * (1 + (int64_t)place));
    }
    sample_finish(sample);
    return is_impossible(engine, sample_term(sample, state_known(engine))) ? NULL : sample;
}

// An unknown size may never be large enough for the grid to fall short, as when a block covers a
// row. But a grid that exactly covers one size, where the guard tests another, contradicts it.
static bool reaches_another_size(const Engine *engine, const Shortfall *found) {
    EACH(size, &found->sample->chosen)
        if (size->value == found->reached && found->reached >= MAX_BLOCK_THREADS &&
            !term_is_lost(size->atom) && block_sample_count(found->launch) == 1)
            return true;
    return !heuristic(engine, "unknown-size-may-be-small");
}

// Whether the grid and the test are made of the same unknowns. The bound may have further factors,
// as when the grid covers one row of a matrix.
static bool shares_unknowns(const Engine *engine, const Launch *launch, const Limit *limit) {
    TermList sizes = grid_unknowns(engine, launch, limit->index.term->depends), tested = {0};
    opaque_atoms(engine, limit->index.term, &tested);
    if (!term_contains_any(limit->bound, &sizes) &&
        !(term_is_constant(limit->bound) && only_block_is_open(engine, launch)))
        return false;
    EACH(size, &sizes) {
        bool is_compared = false;
        EACH(other, kernel_limits(engine, launch))
            is_compared |=
                term_contains(other->bound, *size) || term_contains(other->index.term, *size);
        if (!is_compared || may_be_round(engine, *size))
            return false;
    }
    if (without_wraps(engine->terms, limit->bound)->kind != TERM_PRODUCT)
        opaque_atoms(engine, limit->bound, &tested);
    for (int axis = 0; axis < 3; axis++)
        if (limit->index.term->depends & (DEPENDS_THREAD_X << axis))
            opaque_atoms(engine, launch->block[axis].term, &tested);
    EACH(unknown, &tested)
        if (!list_contains(&sizes, *unknown))
            return false;
    return true;
}

// Whether threads also take elements a long way on, as in `a[i] + a[i + n / 2]`.
static bool takes_distant_elements(Sample *sample, int64_t missed) {
    Terms *terms = sample->engine->terms;
    Map first_offsets = {0};
    EACH(access, &sample->launch->run->accesses) {
        if (!access->target.region || !(access->target.offset->depends & DEPENDS_BLOCK) ||
            !term_is_constant(access->bytes.term))
            continue;
        Term offset = sample_term(sample, access->target.offset);
        Term first = map_get_pointer(&first_offsets, access->target.region);
        if (!first) {
            map_put_pointer(sample->engine->arena, &first_offsets, access->target.region, offset);
            first = offset;
        }
        Term distance = term_subtract(terms, offset, first);
        if (!(distance->depends & (DEPENDS_BLOCK | DEPENDS_OPAQUE)) &&
            MAX(distance->range.high, -distance->range.low) / access->bytes.term->value >= missed)
            return true;
    }
    return false;
}

// The grid does not cover its size if it falls short for one, and again, with more blocks, for a
// larger one.
static bool lags_behind(const Engine *engine, const Limit *limit, Shortfall *found) {
    RaggedSizes sizes = {engine, found->launch, limit->index.term->depends & DEPENDS_BLOCK,
                         limit->bound, .known = state_known(engine)};
    found->sample = NULL;
    for (Sample *sample; (sample = next_ragged_sample(&sizes));) {
        int64_t wanted = witness_value(&sample->chosen, limit->bound);
        int64_t reached = reach_of_blocks(sample, limit);
        // Code that takes elements in groups expects whole groups.
        if (reached >= wanted || wanted - reached < step_of(sample_term(sample, limit->index.term)))
            return false;
        if (found->sample)
            return (reached > found->reached || wanted == found->wanted) &&
                   ((wanted - reached) * SAMPLE_BLOCKS < wanted ||
                    !takes_distant_elements(sample, wanted - reached));
        found->sample = sample;
        found->reached = reached;
        found->wanted = wanted;
    }
    return false;
}

// A grid that is divided out of the very size that the kernel tests is meant to cover it.
static bool fails_its_size(const Engine *engine, const Launch *launch, const Limit *limit,
                           Shortfall *found) {
    *found = (Shortfall){.launch = launch, .guard = limit->location};
    for (int axis = 0; axis < 3; axis++)
        if (limit->index.term->depends & (DEPENDS_BLOCK_X << axis))
            find_quotients(engine, launch->grid[axis].term, &found->quotients);
    return (found->quotients.count && shares_unknowns(engine, launch, limit) &&
            lags_behind(engine, limit, found)) ||
           stops_growing(engine, limit, found);
}

static bool falls_short(const Engine *engine, const Launch *launch, const Limit *limit,
                        bool is_rising, Shortfall *found) {
    if (limit->index.term->range.low || !origin_find(limit->index, is_block_index).term)
        return false;
    Sample *sample = size_sample(engine, launch, limit->bound, is_rising);
    Term bound = sample ? sample_term(sample, limit->bound) : NULL;
    if (!term_is_constant(bound))
        return false;
    *found = (Shortfall){launch, limit->location, sample, reach_of(sample, limit),
                         .wanted = bound->value};
    return found->reached < found->wanted &&
           (!sample->chosen.count || reaches_another_size(engine, found)) &&
           leaves_buffer_unfilled(engine, sample, found->wanted);
}

static bool drops_remainder(const Engine *engine, const Launch *launch, Shortfall *found) {
    Value division = origin_find(launch->grid[0], origin_is_division);
    Term threads = launch->block[0].term;
    if (kernel_limits(engine, launch)->count || !term_is_constant(division.term) ||
        !term_is_constant(threads) || division.term != launch->grid[0].term ||
        division.origin->operands[1].term != threads ||
        !term_is_constant(division.origin->operands[0].term))
        return false;
    *found = (Shortfall){.launch = launch,
                         .sample = block_sample(engine, launch, TINY_BLOCK),
                         .reached = division.term->value * threads->value,
                         .wanted = division.origin->operands[0].term->value};
    return found->reached && found->reached < found->wanted &&
           leaves_buffer_unfilled(engine, found->sample, found->wanted);
}

static bool caps_its_rows(const Engine *engine, const Launch *launch, Shortfall *found) {
    RowMismatch row;
    if (!find_row_past_cap(engine, launch, &row))
        return false;
    *found =
        (Shortfall){launch, .sample = row.sample, row.threads, row.elements, .is_of_row = true};
    return true;
}

// A sample gives no value to the iteration of a host loop, and so none to such an extent.
static bool varies_with_host_loop(const Launch *launch) {
    unsigned depends = 0;
    for (int axis = 0; axis < 3; axis++)
        depends |= launch->grid[axis].term->depends | launch->block[axis].term->depends;
    return depends & DEPENDS_ITERATION;
}

// `i % width` ends at the width, however far the grid goes, unless the width counts blocks.
static bool is_column(const Engine *engine, const Limit *limit) {
    Term index = without_wraps(engine->terms, limit->index.term);
    Parts summands = term_summands(&index);
    if (summands.count != 1 || summands.items[0]->kind != TERM_REMAINDER)
        return false;
    TermList quotients = {0};
    find_quotients(engine, summands.items[0]->operands[1], &quotients);
    return !quotients.count;
}

bool find_shortfall(const Engine *engine, const Launch *launch, Shortfall *found) {
    if (varies_with_host_loop(launch))
        return false;
    const Limits *limits = kernel_limits(engine, launch);
    Map seen = {0};
    EACH(limit, limits) {
        uintptr_t key[] = {(uintptr_t)limit->bound, limit->index.term->depends & DEPENDS_BLOCK};
        if (map_get(&seen, key, sizeof key) || is_column(engine, limit))
            continue;
        map_put(engine->arena, &seen, key, sizeof key, limit);
        if (falls_short(engine, launch, limit, true, found) ||
            (!term_is_constant(limit->bound) && falls_short(engine, launch, limit, false, found)) ||
            fails_its_size(engine, launch, limit, found))
            return true;
    }
    return drops_remainder(engine, launch, found) || find_floored_axis(engine, launch, found) ||
           caps_its_rows(engine, launch, found);
}
