// A kernel that compares a place in its tile with n expects a tile that n does not fill. A grid of
// `n / tile` blocks has no such tile. That holds whatever n is made of, however the test is written
// (`start + t < n`, `min(tile, n - start)`), and also where one axis holds the tiles of two
// dimensions. It does not hold if the kernel may take the rest in some other way.
#include "analysis/bounds/floored.h"

#include "analysis/bounds/limits.h"
#include "analysis/bounds/rounded.h"

#include <stdlib.h>

typedef struct {
    const Engine *engine;
    const Launch *launch;
    int axis;
    Term quotient, elements, divisor;
    Term others;    // the extent's other factors
    TermList sizes; // the unknowns of `elements`
} FlooredAxis;

// A comparison as `divisor * tile + rest` against 0, where `tile` counts the blocks.
typedef struct {
    const Comparison *comparison;
    Term rest;
} TileTest;

typedef VECTOR(TileTest) TileTests;

// Only code that mentions what the grid covers or leaves can know where the rest begins.
static bool mentions_grid(const FlooredAxis *floored, Term term) {
    Term left = term_remainder(floored->engine->terms, floored->quotient->operands[0],
                               floored->quotient->operands[1]);
    return term && (term_contains(term, floored->quotient) || term_contains(term, left));
}

static bool kernel_mentions_grid(const FlooredAxis *floored) {
    const KernelRun *run = floored->launch->run;
    EACH(comparison, &run->comparisons)
        if (mentions_grid(floored, comparison->operands[0].term) ||
            mentions_grid(floored, comparison->operands[1].term))
            return true;
    EACH(access, &run->accesses)
        if (mentions_grid(floored, access->guard) || mentions_grid(floored, access->target.offset))
            return true;
    return false;
}

// Tiles of two dimensions are told apart by `block / others`, and by `block % columns` where the
// kernel counts the columns for itself.
static bool is_tile(const FlooredAxis *floored, Term term) {
    Term block = floored->launch->block_index[floored->axis];
    if (term_is(floored->others, 1))
        return term == block;
    if ((term->kind != TERM_DIVIDE && term->kind != TERM_REMAINDER) || term->operands[0] != block)
        return false;
    return term->kind == TERM_DIVIDE
               ? without_wraps(floored->engine->terms, term->operands[1]) == floored->others
               : term_contains_any(term->operands[1], &floored->sizes);
}

// What is left of a difference without the start of its tile, or NULL if it has no such part.
static Term within_tile(const FlooredAxis *floored, Term difference) {
    Terms *terms = floored->engine->terms;
    Parts summands = term_summands(&difference);
    for (size_t summand = 0; summand < summands.count; summand++) {
        Parts factors = term_factors(&summands.items[summand]);
        for (size_t index = 0; index < factors.count; index++) {
            Term step, rest;
            if (!is_tile(floored, factors.items[index]) ||
                !term_linear_in(terms, difference, factors.items[index], &step, &rest))
                continue;
            if (step == floored->divisor)
                return rest;
            if (step == term_scale(terms, floored->divisor, -1))
                return term_scale(terms, rest, -1);
        }
    }
    return NULL;
}

static void add_test(const FlooredAxis *floored, const Comparison *comparison, Term difference,
                     TileTests *tests) {
    Term rest = within_tile(floored, without_wraps(floored->engine->terms, difference));
    if (rest && term_contains_any(rest, &floored->sizes))
        PUSH(floored->engine->arena, tests, (TileTest){comparison, rest});
}

// The test that `min` makes shows only in its result.
static void add_clamps(const FlooredAxis *floored, const Comparison *comparison, Term term,
                       TileTests *tests) {
    Parts summands = term_summands(&term);
    for (size_t index = 0; index < summands.count; index++) {
        Term part = summands.items[index];
        if (part->kind == TERM_CHOICE && part->operands[0]->kind == TERM_NONPOSITIVE)
            add_test(floored, comparison, part->operands[0]->operands[0], tests);
    }
}

// False if threads compare the count with an index that no block moves, which may be in the rest.
static bool find_tile_tests(const FlooredAxis *floored, TileTests *tests) {
    Terms *terms = floored->engine->terms;
    EACH(comparison, &floored->launch->run->comparisons) {
        Term difference = without_wraps(terms, term_subtract(terms, comparison->operands[0].term,
                                                             comparison->operands[1].term));
        if (!term_contains_any(difference, &floored->sizes))
            continue;
        if ((difference->depends & DEPENDS_THREAD) && !(difference->depends & DEPENDS_BLOCK))
            return false;
        add_test(floored, comparison, difference, tests);
        add_clamps(floored, comparison, difference, tests);
    }
    return tests->count;
}

// A test of the first place of a tile against the count, or of the tile's end. NULL if there is
// none, or if some index goes further than its tile.
static const TileTest *test_of_count(const FlooredAxis *floored, const TileTests *tests,
                                     Sample *sample) {
    int64_t count = witness_value(&sample->chosen, floored->elements);
    int64_t tile = witness_value(&sample->chosen, floored->divisor);
    const TileTest *found = NULL;
    EACH(test, tests) {
        Term rest = sample_term(sample, test->rest);
        Range range = term_range_given(floored->engine->terms,
                                       sample_term(sample, test->comparison->guard), rest);
        if ((rest->depends & DEPENDS_OPAQUE) || range.low < INT32_MIN ||
            range.high > range.low + tile)
            return NULL;
        int64_t place = range.low + count;
        bool is_end = term_is_constant(rest) && llabs(place - tile) <= 1;
        // Code that takes elements in groups expects whole groups.
        if (!found && (place == 0 || place == 1 || is_end) &&
            count % tile >= step_of(rest) + (place == 1))
            found = test;
    }
    return found;
}

static bool leaves_a_rest(const FlooredAxis *floored, const TileTests *tests, Shortfall *found) {
    const Engine *engine = floored->engine;
    const Launch *launch = floored->launch;
    RaggedSizes sizes = {engine, launch, DEPENDS_BLOCK_X << floored->axis, engine->zero,
                         .known = state_known(engine)};
    for (Sample *sample; (sample = next_ragged_candidate(&sizes));) {
        const Valuation *values = &sample->chosen;
        int64_t count = witness_value(values, floored->elements);
        int64_t tile = witness_value(values, floored->divisor);
        if (tile < 2 || count < 2 * tile || !(count % tile) ||
            witness_value(values, launch->grid[floored->axis].term) !=
                count / tile * witness_value(values, floored->others) ||
            !admit_ragged_candidate(&sizes, sample))
            continue;
        const TileTest *test = test_of_count(floored, tests, sample);
        if (!test)
            return false;
        *found = (Shortfall){launch, test->comparison->node->location, sample,
                             count - (count % tile), .wanted = count};
        PUSH(engine->arena, &found->quotients, floored->quotient);
        return true;
    }
    return false;
}

static bool is_floored(FlooredAxis *floored, Term extent, Shortfall *found) {
    const Engine *engine = floored->engine;
    Term added;
    floored->elements = without_wraps(engine->terms, floored->quotient->operands[0]);
    floored->divisor = without_wraps(engine->terms, divisor_of(engine, floored->quotient));
    if (!term_linear_in(engine->terms, extent, floored->quotient, &floored->others, &added) ||
        !term_is(added, 0) || is_rounded_up(floored->elements, floored->divisor) ||
        may_be_round(engine, floored->elements) || may_be_round(engine, floored->divisor))
        return false;
    opaque_atoms(engine, floored->elements, &floored->sizes);
    TileTests tests = {0};
    return find_tile_tests(floored, &tests) && !kernel_mentions_grid(floored) &&
           leaves_a_rest(floored, &tests, found);
}

static bool floors_extent(FlooredAxis floored, Term extent, Shortfall *found) {
    extent = without_wraps(floored.engine->terms, extent);
    if (extent->kind == TERM_CHOICE)
        return floors_extent(floored, extent->operands[1], found) ||
               floors_extent(floored, extent->operands[2], found);
    TermList quotients = {0};
    find_quotients(floored.engine, extent, &quotients);
    EACH(quotient, &quotients) {
        FlooredAxis candidate = floored;
        candidate.quotient = *quotient;
        if (is_floored(&candidate, extent, found))
            return true;
    }
    return false;
}

bool find_floored_axis(const Engine *engine, const Launch *launch, Shortfall *found) {
    for (int axis = 0; axis < 3; axis++)
        if (floors_extent((FlooredAxis){engine, launch, .axis = axis}, launch->grid[axis].term,
                          found))
            return true;
    return false;
}
