// `x < a || y < b` may well pick a border. It is a test for the ends of two axes if `a` is the
// length of the rows that x and y index, or that they were split off one index by.
#include "analysis/bounds/joined.h"

#include "analysis/threads/inspect.h"

typedef VECTOR(const Limit *) Tests;

// The limits that a disjunction joins; none if it has any other part.
static Tests joined_limits(const Engine *engine, const Launch *launch, Term either) {
    Tests tests = {0};
    for (size_t index = 0; index < either->count; index++) {
        EACH(limit, kernel_limits(engine, launch))
            if (tests.count == index && (limit->index.term->depends & DEPENDS_BLOCK) &&
                !term_is_constant(limit->bound) &&
                either->operands[index] ==
                    term_less(engine->terms, limit->index.term, limit->bound))
                PUSH(engine->arena, &tests, limit);
        if (tests.count == index)
            return (Tests){0};
    }
    return tests;
}

static bool divides_by(Term term, Term divisor) {
    if ((term->kind == TERM_DIVIDE || term->kind == TERM_REMAINDER) && term->operands[1] == divisor)
        return true;
    for (size_t index = 0; !term->symbol && index < term->count; index++)
        if (divides_by(term->operands[index], divisor))
            return true;
    return false;
}

// Whether the offset is `column + row * bound`, scaled, and moved by what no thread changes.
static bool indexes_rows(Terms *terms, const Access *access, const Limit *column,
                         const Limit *row) {
    Term cell =
        term_add(terms, column->index.term, term_multiply(terms, row->index.term, column->bound));
    Term rest = term_subtract(terms, without_wraps(terms, access->target.offset),
                              without_wraps(terms, term_multiply(terms, cell, access->bytes.term)));
    return !(rest->depends & (column->index.term->depends | row->index.term->depends) &
             (DEPENDS_THREAD | DEPENDS_BLOCK));
}

static bool tests_ends(const Engine *engine, const Access *access, const Tests *tests) {
    EACH(column, tests)
        EACH(row, tests)
            if (row != column && ((divides_by((*column)->index.term, (*column)->bound) &&
                                   divides_by((*row)->index.term, (*column)->bound)) ||
                                  indexes_rows(engine->terms, access, *column, *row)))
                return true;
    return false;
}

// A further test of a block's index may be the one that counts.
static Term only_disjunction(const Access *access) {
    Term either = NULL;
    Parts conjuncts = term_conjuncts(&access->guard);
    for (size_t index = 0; index < conjuncts.count; index++) {
        Term conjunct = conjuncts.items[index];
        if (!(conjunct->depends & (DEPENDS_BLOCK | DEPENDS_PER_BLOCK)))
            continue;
        if (either || conjunct->kind != TERM_ANY)
            return NULL;
        either = conjunct;
    }
    return either;
}

const Access *find_wrongly_joined(const Engine *engine, const Launch *launch, Location *test) {
    EACH(access, &launch->run->accesses) {
        const Region *region = access->target.region;
        Term either = region && region->kind == REGION_UNKNOWN && access->bytes.term &&
                              (access->target.offset->depends & DEPENDS_BLOCK)
                          ? only_disjunction(access)
                          : NULL;
        Tests tests = either ? joined_limits(engine, launch, either) : (Tests){0};
        if (tests.count && tests_ends(engine, access, &tests)) {
            *test = tests.items[0]->location;
            return access;
        }
    }
    return NULL;
}
