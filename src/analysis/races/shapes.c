// An array with a slot for each thread bounds the block. And nobody divides an index by a number
// that is always 1, so `sums[i / width]` is one cell for several threads.
#include "analysis/races/shapes.h"

#include <sys/param.h>

enum {
    MOST_SLOTTED_USES = 512,
    LEAST_DIVISOR = 2,
};

// The bytes from one thread's element to the next's, if an offset is just that; otherwise 0.
static int64_t slot_size(const Access *access) {
    Term offset = access->target.offset, thread = access->launch->thread[0];
    return term_summands(&offset).count == 1 && !term_is_constant(thread)
               ? term_coefficient(offset, thread)
               : 0;
}

// The first byte after the start of a write's slots that is another's, or past the array.
static int64_t end_of_room(const Uses *uses, const Use *write, int64_t step) {
    Term size = write->access->target.region->size.term;
    int64_t start = term_constant_part(write->access->target.offset);
    int64_t end = term_is_constant(size) ? size->value : INT64_MAX;
    EACH(other, uses) {
        int64_t next = term_constant_part(other->access->target.offset);
        if ((other->access->kind & ACCESS_WRITE) && next >= start + step)
            end = MIN(end, next);
    }
    return end;
}

// Where each thread writes a shared array only at its own index, from fixed starts, a block has no
// more threads than there is room for.
static int64_t count_slots(const Uses *uses) {
    int64_t slots = MAX_BLOCK_THREADS;
    if (!is_in_shared_memory(uses->items[0].access) || uses->count > MOST_SLOTTED_USES)
        return 0;
    EACH(use, uses) {
        Term offset = use->access->target.offset;
        if (!(use->access->kind & ACCESS_WRITE) || term_is_constant(offset))
            continue;
        int64_t step = slot_size(use->access);
        if (step <= 0)
            return 0;
        int64_t end = end_of_room(uses, use, step);
        if (use->span.high >= end)
            slots = MIN(slots, (end - term_constant_part(offset)) / step);
    }
    return slots;
}

static bool is_division_by_unknown(Term term) {
    return (term->kind == TERM_DIVIDE || term->kind == TERM_REMAINDER) &&
           (term->operands[0]->depends & DEPENDS_FREE) && !term_is_constant(term->operands[1]) &&
           is_uniform(term->operands[1], SCOPE_GRID) && !term_is_lost(term->operands[1]);
}

// The quotient or remainder through which alone some index of a thread reaches an offset; or NULL.
static Term find_fold(const Engine *engine, Term offset) {
    Parts summands = term_summands(&offset);
    for (size_t summand = 0; summand < summands.count; summand++) {
        Parts factors = term_factors(&summands.items[summand]);
        for (size_t index = 0; index < factors.count; index++) {
            Term fold = factors.items[index];
            if (is_division_by_unknown(fold) &&
                !(term_substitute(engine->terms, offset, fold, engine->zero)->depends &
                  fold->depends & DEPENDS_FREE))
                return fold;
        }
    }
    return NULL;
}

// Whether a thread's index reaches a term only through quotients, apart from what it loads. It adds
// the innermost of those to a list.
static bool is_divided_away(const Engine *engine, Term term, TermList *quotients) {
    if (!(term->depends & DEPENDS_THREAD) || term->symbol)
        return !(term->depends & DEPENDS_THREAD) || term->kind == TERM_APPLY;
    size_t before = quotients->count;
    bool is_hidden = true;
    for (size_t index = 0; is_hidden && index < term->count; index++)
        is_hidden = is_divided_away(engine, term->operands[index], quotients);
    if (is_hidden || term->kind != TERM_DIVIDE || !is_division_by_unknown(term))
        return is_hidden;
    quotients->count = before;
    PUSH(engine->arena, quotients, term);
    return true;
}

// The rounds of a loop with the grid's stride are an unknown distance apart, so two threads can
// only be seen to share a quotient in the first.
static void keep_to_first_stride(Sample *sample, Term dividend) {
    const Engine *engine = sample->engine;
    dividend = without_wraps(engine->terms, dividend);
    TermList symbols = {0};
    free_symbols(engine, dividend, &symbols);
    EACH(symbol, &symbols) {
        Term stride, rest;
        if (((*symbol)->depends & DEPENDS_ITERATION) && !(*symbol)->range.low &&
            !(*symbol)->symbol->lockstep &&
            term_linear_in(engine->terms, dividend, *symbol, &stride, &rest) &&
            (stride->depends & DEPENDS_OPAQUE))
            map_put_pointer(engine->arena, &sample->bindings, *symbol, engine->zero);
    }
}

// A remainder may only wrap round a ring, unless the guard counts in multiples of its divisor.
static void bind_divisors(const Engine *engine, Sample *sample, const Use *write) {
    Term offset = without_wraps(engine->terms, write->offset), fold = find_fold(engine, offset);
    TermList quotients = {0};
    if (!fold && is_divided_away(engine, offset, &quotients) && quotients.count)
        fold = quotients.items[0];
    for (; fold && is_division_by_unknown(fold); fold = fold->operands[0]) {
        TermList atoms = {0};
        opaque_atoms(engine, fold->operands[1], &atoms);
        for (int axis = 0; axis < 3; axis++)
            if (term_contains_any(sample->launch->block[axis].term, &atoms))
                return;
        if (fold->kind == TERM_DIVIDE || term_contains_any(write->guard, &atoms)) {
            sample_bind(sample, fold->operands[1], LEAST_DIVISOR);
            keep_to_first_stride(sample, fold->operands[0]);
        }
    }
}

static void sample_divisors(const Engine *engine, Uses *uses) {
    Sample *sample = sample_create(engine, uses->items[0].access->launch);
    EACH(use, uses)
        if ((use->access->kind & ACCESS_WRITE) && !use->access->is_atomic &&
            (use->offset->depends & DEPENDS_OPAQUE))
            bind_divisors(engine, sample, use);
    if (!sample->chosen.count || !heuristic(engine, "divisor-is-not-one"))
        return;
    EACH(use, uses) {
        use->offset = sample_term(sample, use->offset);
        use->guard = sample_term(sample, use->guard);
        use->known = sample_term(sample, use->known);
        use->divisors = sample->chosen;
    }
}

void read_shapes(const Engine *engine, Uses *uses) {
    const Launch *launch = uses->items[0].access->launch;
    bool is_line = !term_is_constant(launch->block[0].term) && !has_rows(engine, launch);
    int64_t slots = is_line ? count_slots(uses) : 0;
    EACH(use, uses)
        use->slots = slots;
    sample_divisors(engine, uses);
}
