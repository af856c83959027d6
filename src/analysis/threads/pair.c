// The second thread's view of a term, and what is uniform across a block and across the grid.
#include "analysis/threads/pair.h"

#include "base/integer.h"

#include <stdlib.h>
#include <sys/param.h>

Variation variation_of(Term term, Scope scope) {
    if (!(term->depends & DEPENDS_OPAQUE))
        return VARIES_VISIBLY;
    const Symbol *symbol = term->symbol;
    if (symbol && is_private(symbol, scope) && !(symbol->depends & DEPENDS_ITERATION))
        return symbol->depends & DEPENDS_PER_THREAD ? VARIES_UNKNOWN : VARIES_BY_DATA;
    Variation variation = VARIES_VISIBLY;
    for (size_t index = 0; index < term->count; index++) {
        Variation part = variation_of(term->operands[index], scope);
        variation = MAX(variation, part);
    }
    return !variation && term->kind == TERM_APPLY && !is_uniform(term, scope) ? VARIES_BY_DATA
                                                                              : variation;
}

static Term twin_of_symbol(Pair *pair, const Symbol *symbol) {
    const Engine *engine = pair->sample->engine;
    Term twin = map_get_pointer(&pair->twins, symbol);
    if (!twin) {
        twin = term_symbol(engine->terms, *symbol);
        map_put_pointer(engine->arena, &pair->twins, symbol, twin);
    }
    return twin;
}

static Term replace_private(Term term, void *context) {
    Pair *pair = context;
    Terms *terms = pair->sample->engine->terms;
    if (!term->symbol || !is_private(term->symbol, pair->scope))
        return term->depends ? map_get_pointer(&pair->twins, term) : term;
    Term twin = twin_of_symbol(pair, term->symbol);
    if (term->symbol->lockstep == 1 + SCOPE_WARP)
        pair->in_step = term_and(terms, pair->in_step, term_equal(terms, term, twin));
    if (term->kind == TERM_SYMBOL)
        return twin;
    Term operands[term->count + 1];
    for (size_t index = 0; index < term->count; index++)
        operands[index] = pair_twin(pair, term->operands[index]);
    return term_apply(terms, twin, operands, term->count);
}

Term pair_twin(Pair *pair, Term term) {
    const Engine *engine = pair->sample->engine;
    Term twin = map_get_pointer(&pair->twins, term);
    if (!twin) {
        twin = term_rewrite(engine->terms, term, replace_private, pair);
        map_put_pointer(engine->arena, &pair->twins, term, twin);
    }
    return twin;
}

Term pair_first(Pair *pair, Term term) {
    return sample_term(pair->sample, term);
}

Term pair_second(Pair *pair, Term term) {
    return pair_twin(pair, pair_first(pair, term));
}

static Term are_equal(Pair *pair, Term term) {
    return term_equal(pair->sample->engine->terms, pair_first(pair, term), pair_second(pair, term));
}

static void relate(Pair *pair) {
    const Engine *engine = pair->sample->engine;
    Terms *terms = engine->terms;
    const Launch *launch = pair->sample->launch;
    Term rank = thread_rank(engine, launch);
    Term same = pair->scope == SCOPE_BLOCK ? are_equal(pair, rank) : engine->one;
    for (int axis = 0; axis < 3; axis++)
        same = term_and(terms, same, are_equal(pair, launch->block_index[axis]));
    Term exist =
        term_and(terms, pair_first(pair, launch->in_range), pair_second(pair, launch->in_range));
    pair->apart = term_and(terms, exist, term_not(terms, same));
    pair->same_warp =
        pair->scope == SCOPE_BLOCK
            ? are_equal(pair, term_divide(terms, rank, term_constant(terms, WARP_SIZE)))
            : engine->zero;
}

Pair *thread_pair(const Engine *engine, const Launch *launch, int step, Scope scope) {
    static const char key = 0;
    Pair(*pairs)[SCOPE_COUNT] = run_attachment(engine, launch, &key, BLOCK_SAMPLES * sizeof *pairs);
    Pair *pair = &pairs[step][scope];
    if (!pair->sample) {
        *pair = (Pair){
            .sample = block_sample(engine, launch, step), .scope = scope, .in_step = engine->one};
        relate(pair);
    }
    return pair;
}

// One product of opaque factors, and what multiplies it in each of two polynomials.
typedef struct {
    Term opaque;
    Term multipliers[2];
} Dimension;

typedef VECTOR(Dimension) Dimensions;

static bool is_opaque_factor(Term factor) {
    bool is_iteration = factor->kind == TERM_SYMBOL && (factor->depends & DEPENDS_ITERATION);
    return (factor->depends & DEPENDS_OPAQUE) && !is_iteration;
}

// The first dimension is the part with nothing opaque in it.
static void add_dimensions(const Engine *engine, Dimensions *dimensions, Term term, int side) {
    Terms *terms = engine->terms;
    if (!dimensions->count)
        PUSH(engine->arena, dimensions, (Dimension){engine->one, {engine->zero, engine->zero}});
    dimensions->items[0].multipliers[side] = term_constant(terms, term_constant_part(term));
    Parts summands = term_summands(&term);
    for (size_t summand = 0; summand < summands.count; summand++) {
        Term parts[2] = {term_constant(terms, summands.coefficients[summand]), engine->one};
        Parts factors = term_factors(&summands.items[summand]);
        for (size_t index = 0; index < factors.count; index++) {
            Term *part = &parts[is_opaque_factor(factors.items[index])];
            *part = term_multiply(terms, *part, factors.items[index]);
        }
        size_t found = 0;
        while (found < dimensions->count && dimensions->items[found].opaque != parts[1])
            found++;
        if (found == dimensions->count)
            PUSH(engine->arena, dimensions, (Dimension){parts[1], {engine->zero, engine->zero}});
        Term *multiplier = &dimensions->items[found].multipliers[side];
        *multiplier = term_add(terms, *multiplier, parts[0]);
    }
}

static Term meet(Pair *pair, Term first, int64_t first_bytes, Term second, int64_t second_bytes);

static Term agree(Pair *pair, Term term) {
    const Engine *engine = pair->sample->engine;
    Term twin = pair_twin(pair, term);
    if (twin == term || !is_opaque_factor(term))
        return term_equal(engine->terms, term, twin);
    if (term->kind == TERM_SUM)
        return meet(pair, term, 1, term, 1);
    if (term->symbol && is_private(term->symbol, pair->scope))
        return engine->zero;
    Term all = engine->one;
    for (size_t index = 0; index < term->count && all != engine->zero; index++)
        all = term_and(engine->terms, all, agree(pair, term->operands[index]));
    return all;
}

// The summands whose coefficients are at least `least` in size.
static Term high_part(Terms *terms, Term sum, int64_t least) {
    Term high = term_constant(terms, 0);
    Parts parts = term_summands(&sum);
    for (size_t index = 0; index < parts.count; index++)
        if (parts.coefficients[index] >= least || parts.coefficients[index] <= -least)
            high = term_add(terms, high,
                            term_scale(terms, parts.items[index], parts.coefficients[index]));
    return high;
}

// A distance such as `1024*rows + columns` is split like the digits of a number, if the low part is
// too small to make up for a step of the high one. The solver is far quicker on the parts.
static Term overlap(Terms *terms, Term distance, int64_t first_bytes, int64_t second_bytes) {
    Parts parts = term_summands(&distance);
    for (size_t index = 0; index < parts.count; index++) {
        int64_t least = llabs(MAX(parts.coefficients[index], -INT64_MAX));
        Term high = high_part(terms, distance, least);
        Term low = term_subtract(terms, distance, high);
        int64_t step = term_multiple_of(high);
        if (term_is_constant(low) || low->range.low < INT32_MIN || low->range.high > INT32_MAX ||
            step < 1)
            continue;
        // The high part must cancel the low one, to within the bytes of the accesses.
        int64_t most = floor_divide(low->range.high + first_bytes - 1, step);
        if (floor_divide(low->range.low - second_bytes, step) + 1 >= most)
            return term_and(
                terms, overlap(terms, term_offset(terms, high, most * step), 1, 1),
                overlap(terms, term_offset(terms, low, -most * step), first_bytes, second_bytes));
    }
    if (first_bytes == second_bytes && term_multiple_of(distance) % first_bytes == 0)
        return term_equal(terms, distance, term_constant(terms, 0));
    return term_and(terms, term_less(terms, term_constant(terms, -first_bytes), distance),
                    term_less(terms, distance, term_constant(terms, second_bytes)));
}

static Term meet(Pair *pair, Term first, int64_t first_bytes, Term second, int64_t second_bytes) {
    const Engine *engine = pair->sample->engine;
    Terms *terms = engine->terms;
    Dimensions dimensions = {0};
    add_dimensions(engine, &dimensions, without_wraps(terms, first), 0);
    add_dimensions(engine, &dimensions, without_wraps(terms, second), 1);
    Term all = engine->one;
    EACH(dimension, &dimensions) {
        Term own = dimension->multipliers[0];
        Term distance = term_subtract(terms, own, pair_twin(pair, dimension->multipliers[1]));
        if (dimension->opaque == engine->one) {
            all = overlap(terms, distance, first_bytes, second_bytes);
            continue;
        }
        all = term_and(terms, all, term_equal(terms, distance, engine->zero));
        if (all != engine->zero)
            all = term_and(terms, all,
                           term_or(terms, term_equal(terms, own, engine->zero),
                                   agree(pair, dimension->opaque)));
    }
    return all;
}

Term pair_meets(Pair *pair, Term first, int64_t first_bytes, Term second, int64_t second_bytes) {
    return meet(pair, pair_first(pair, first), first_bytes, pair_first(pair, second), second_bytes);
}

Term pair_agrees(Pair *pair, Term term) {
    return agree(pair, pair_first(pair, term));
}

static bool counts_iterations(Term term) {
    if (term->symbol && term->symbol->lockstep)
        return true;
    for (size_t index = 0; term->kind != TERM_APPLY && index < term->count; index++)
        if (counts_iterations(term->operands[index]))
            return true;
    return false;
}

static bool has_vote(Term term) {
    for (size_t index = 0; (term->depends & DEPENDS_PER_THREAD) && index < term->count; index++)
        if (has_vote(term->operands[index]))
            return true;
    return term->symbol && term->symbol->role == SYMBOL_VOTE;
}

// A vote, or a test for a value in the data of one iteration, is there because it goes both ways.
static bool goes_both_ways(Term condition) {
    bool tests_value = condition->kind == TERM_ZERO || condition->kind == TERM_NONZERO;
    return has_vote(condition) ||
           (tests_value && (condition->depends & DEPENDS_LOADED) &&
            (condition->depends & DEPENDS_ITERATION) && !term_is_lost(condition));
}

bool is_skipped_by_data(Term label) {
    return label->kind == TERM_CHOICE &&
           (goes_both_ways(label->operands[0]) || is_skipped_by_data(label->operands[1]) ||
            is_skipped_by_data(label->operands[2]));
}

// Takes the path through each barrier that an opaque value may skip. Labels rise, so that is the
// path with the higher one.
static Term pass_barriers(Term term, void *terms) {
    if (term->kind == TERM_SYMBOL || !(term->depends & DEPENDS_OPAQUE))
        return term;
    const Term *operands = term->operands;
    if (term->kind != TERM_CHOICE)
        return term->kind == TERM_SUM ? NULL : term;
    if (!(operands[0]->depends & DEPENDS_OPAQUE) || counts_iterations(operands[0]) ||
        goes_both_ways(operands[0]))
        return NULL;
    return term_rewrite(terms, operands[operands[1]->range.high > operands[2]->range.high ? 1 : 2],
                        pass_barriers, terms);
}

bool is_legible(Term label) {
    return label->kind == TERM_CHOICE
               ? is_legible(label->operands[1]) && is_legible(label->operands[2])
               : !label->symbol;
}

Term pair_same_phase(Pair *pair, Term first, Term second) {
    const Engine *engine = pair->sample->engine;
    Term labels[] = {pair_first(pair, first), pair_first(pair, second)};
    // A barrier that only some inputs skip, as in a loop of no rounds, is there for the usual ones.
    for (int side = 0; side < 2 && heuristic(engine, "barriers-are-passed"); side++)
        labels[side] = term_rewrite(engine->terms, labels[side], pass_barriers, engine->terms);
    labels[1] = pair_twin(pair, labels[1]);
    if (labels[0] != labels[1] && (!is_legible(labels[0]) || !is_legible(labels[1])))
        return engine->zero;
    return term_equal(engine->terms, labels[0], labels[1]);
}

static Term confine(Pair *pair, Term index, Term extent, unsigned axes) {
    const Engine *engine = pair->sample->engine;
    if (term_is_constant(extent) || (index->depends & axes & DEPENDS_FREE))
        return engine->one;
    return term_and(engine->terms, term_equal(engine->terms, pair_first(pair, index), engine->zero),
                    term_equal(engine->terms, pair_second(pair, index), engine->zero));
}

Term pair_confined(Pair *pair, unsigned axes) {
    const Engine *engine = pair->sample->engine;
    const Launch *launch = pair->sample->launch;
    axes |= axes_read(engine, launch) &
            (is_loop_launch(launch) ? DEPENDS_BLOCK_X | DEPENDS_THREAD_X : DEPENDS_FREE);
    // A library's loop from a constant to a size means all of them.
    for (int axis = 0; axis < 3 && is_loop_launch(launch) && is_hidden_launch(launch); axis++)
        axes |= launch->kernel->loops[axis].step ? DEPENDS_BLOCK_X << axis : 0;
    Term all = engine->one;
    // Callers launch a kernel only along the axes that it tells apart.
    for (int axis = 0; axis < 3 && heuristic(engine, "unused-axes"); axis++) {
        all = term_and(engine->terms, all,
                       confine(pair, launch->thread[axis], launch->block[axis].term, axes));
        all = term_and(engine->terms, all,
                       confine(pair, launch->block_index[axis], launch->grid[axis].term, axes));
    }
    return all;
}

Thread pair_second_thread(Pair *pair, const Valuation *witness) {
    const Launch *launch = pair->sample->launch;
    Thread thread = sample_thread(pair->sample, witness);
    for (int axis = 0; axis < 3; axis++) {
        thread.index[axis] = witness_value(witness, pair_second(pair, launch->thread[axis]));
        thread.block[axis] = witness_value(witness, pair_second(pair, launch->block_index[axis]));
    }
    return thread;
}
