// Tries both sizes on samples of their unknowns. Before that, what the code has checked ties
// unknowns together, and a computed amount that both are made from counts as one unknown.
#include "rules/size/excess.h"

#include "analysis/threads/inspect.h"
#include "solver/valuation.h"

#include <sys/param.h>

enum {
    SHAPES = 4,
    FAR_LARGER = 8,
};

typedef struct {
    const Engine *engine;
    Term end, size, known;
} Sizes;

static void substitute(Sizes *sizes, Term part, Term replacement) {
    Terms *terms = sizes->engine->terms;
    sizes->end = term_substitute(terms, sizes->end, part, replacement);
    sizes->size = term_substitute(terms, sizes->size, part, replacement);
    sizes->known = term_substitute(terms, sizes->known, part, replacement);
}

// Code that refuses `count > capacity` believes that a count of just the capacity is fine. A check
// for one value leaves only that.
static void apply_check(Sizes *sizes, Term check) {
    if (check->kind != TERM_ZERO && check->kind != TERM_NONPOSITIVE)
        return;
    Terms *terms = sizes->engine->terms;
    Term sum = without_wraps(terms, check->operands[0]);
    Parts parts = term_summands(&sum);
    for (size_t index = 0; index < parts.count && parts.count <= 2; index++) {
        Term count = parts.items[index], other = parts.items[parts.count - 1 - index];
        bool is_fixed = check->kind == TERM_ZERO && other == count;
        bool is_limited = other != count && parts.coefficients[1 - index] == -1 &&
                          !term_contains(sizes->size, count) && other->symbol &&
                          term_contains(sizes->size, other) && !term_contains(sizes->end, other);
        if (count->symbol && parts.coefficients[index] == 1 && (is_fixed || is_limited) &&
            term_contains(sizes->end, count))
            substitute(sizes, count, term_subtract(terms, count, sum));
    }
}

// Of `count` unknowns: all are alike, they rise, they fall, or one is large and the others are 1.
static int64_t sample_value(size_t sample, size_t index, size_t count) {
    const int64_t shapes[SHAPES] = {SMALL_SIZE, LARGE_SIZE, LARGE_EXTENT * (int64_t)(1 + index),
                                    LARGE_EXTENT * (int64_t)(count - index)};
    if (sample < SHAPES)
        return shapes[sample];
    return sample - SHAPES == index ? HUGE_SIZE >> 8 : 1;
}

static bool always_exceeds(const Sizes *sizes) {
    const Engine *engine = sizes->engine;
    TermList atoms = {0}, others = {0};
    opaque_atoms(engine, sizes->size, &atoms);
    opaque_atoms(engine, sizes->end, &others);
    size_t count = atoms.count, tried = 0;
    if (!count || others.count != count || term_is_lost_except(sizes->size, SYMBOL_TALLY) ||
        term_is_lost_except(sizes->end, SYMBOL_TALLY))
        return false;
    for (size_t sample = 0; sample < SHAPES + count; sample++) {
        Valuation values = {0};
        for (size_t index = 0; index < count; index++) {
            Range range = atoms.items[index]->range;
            int64_t value = MIN(MAX(sample_value(sample, index, count), range.low), range.high);
            PUSH(engine->arena, &values, (Binding){atoms.items[index], value});
        }
        int64_t is_reached, needed, available;
        if (!term_value(&values, sizes->end, &needed) ||
            !term_value(&values, sizes->size, &available))
            return false;
        if ((term_value(&values, sizes->known, &is_reached) && !is_reached) || needed <= 0 ||
            available < 0)
            continue;
        if (needed <= available)
            return false;
        tried++;
    }
    return tried > 2;
}

// How one amount was computed does not matter if the size is a part of that same amount.
static bool exceeds_by_amount(Sizes sizes) {
    Terms *terms = sizes.engine->terms;
    Term end = sizes.end;
    Parts parts = term_summands(&end);
    if (parts.count != 1 || term_constant_part(end))
        return false;
    Term amount =
        term_symbol(terms, (Symbol){.depends = DEPENDS_OPAQUE, .range = parts.items[0]->range});
    substitute(&sizes, parts.items[0], amount);
    return term_is(term_substitute(terms, sizes.size, amount, sizes.engine->zero), 0) &&
           always_exceeds(&sizes);
}

// The size lacks one dimension of the transfer, and nothing keeps that dimension to 1.
static bool exceeds_by_factor(const Sizes *sizes) {
    const Engine *engine = sizes->engine;
    Terms *terms = engine->terms;
    Term end = without_wraps(terms, sizes->end), size = without_wraps(terms, sizes->size);
    Parts summands = term_summands(&end);
    Parts factors = summands.count == 1 ? term_factors(summands.items) : (Parts){0};
    for (size_t index = 0; index < factors.count; index++) {
        Term factor = factors.items[index];
        if (term_substitute(terms, end, factor, engine->one) == size && !term_is_lost(factor) &&
            !is_impossible(engine,
                           term_and(terms, sizes->known, term_less(terms, engine->one, factor))))
            return true;
    }
    return false;
}

// Code that allocates for the larger of two amounts, or transfers the smaller of two, believes that
// either may be that one. `part` is of the size or the end, and `is_either` finds such a choice.
static bool exceeds_by_either(const Sizes *sizes, Term part, bool (*is_either)(Terms *, Term)) {
    if (!(part->depends & DEPENDS_OPAQUE) || part->symbol)
        return false;
    bool is_found = is_either(sizes->engine->terms, part);
    // Inside another choice, the condition may rule out one of the two.
    if (!is_found && part->kind == TERM_CHOICE)
        return false;
    for (size_t index = is_found; index < part->count; index++) {
        Sizes chosen = *sizes;
        if (is_found)
            substitute(&chosen, part, part->operands[index]);
        if (is_found ? always_exceeds(&chosen)
                     : exceeds_by_either(sizes, part->operands[index], is_either))
            return true;
    }
    return false;
}

// The same belief as in apply_check, for a buffer of a fixed size and a constant capacity. One that
// is far larger than the buffer is a limit of something else.
static bool exceeds_at_capacity(const Engine *engine, Term known, Term end, int64_t size) {
    Terms *terms = engine->terms;
    TermList counts = {0};
    opaque_atoms(engine, end, &counts);
    if (counts.count != 1 || term_is_lost(end))
        return false;
    Term count = counts.items[0];
    Parts checks = term_conjuncts(&known);
    for (size_t index = 0; index < checks.count; index++) {
        Term check = checks.items[index];
        if (check->kind != TERM_NONPOSITIVE)
            continue;
        Term capacity = term_subtract(terms, count, without_wraps(terms, check->operands[0]));
        Binding full = {count, capacity->value};
        int64_t needed;
        if (term_is_constant(capacity) &&
            term_value(&(Valuation){.items = &full, .count = 1}, end, &needed) && needed > size &&
            needed / FAR_LARGER < size &&
            !is_impossible(engine, term_and(terms, known, term_equal(terms, count, capacity))))
            return heuristic(engine, "sizes-disagree");
    }
    return false;
}

bool exceeds_in_samples(const Engine *engine, const Access *access, Term end, Term size) {
    if (term_is_constant(size) && !(end->depends & DEPENDS_FREE))
        return exceeds_at_capacity(engine, access_condition(engine, access), end, size->value);
    if (!(size->depends & DEPENDS_OPAQUE) || ((end->depends | size->depends) & DEPENDS_FREE) ||
        !heuristic(engine, "sizes-disagree"))
        return false;
    Term known = access_condition(engine, access);
    Sizes sizes = {engine, state_simplify(engine, end), size, known};
    if (always_exceeds(&sizes) || exceeds_by_amount(sizes) || exceeds_by_factor(&sizes) ||
        exceeds_by_either(&sizes, size, is_maximum) ||
        exceeds_by_either(&sizes, sizes.end, is_minimum))
        return true;
    Sizes checked = sizes;
    Parts checks = term_conjuncts(&known);
    for (size_t index = 0; index < checks.count; index++)
        apply_check(&checked, checks.items[index]);
    return checked.end != sizes.end && always_exceeds(&checked);
}
