// Small questions about terms and runs.
#include "analysis/threads/inspect.h"

#include "base/text.h"

#include <sys/param.h>

bool list_contains(const TermList *list, Term term) {
    EACH(item, list)
        if (*item == term)
            return true;
    return false;
}

void opaque_atoms(const Engine *engine, Term term, TermList *atoms) {
    if (!(term->depends & DEPENDS_OPAQUE))
        return;
    if (term->symbol && !list_contains(atoms, term))
        PUSH(engine->arena, atoms, term);
    for (size_t index = 0; !term->symbol && index < term->count; index++)
        opaque_atoms(engine, term->operands[index], atoms);
}

void free_symbols(const Engine *engine, Term term, TermList *symbols) {
    if (!(term->depends & DEPENDS_FREE))
        return;
    if (term->kind == TERM_SYMBOL && !list_contains(symbols, term))
        PUSH(engine->arena, symbols, term);
    for (size_t index = 0; index < term->count; index++)
        free_symbols(engine, term->operands[index], symbols);
}

bool may_be_round(const Engine *engine, Term term) {
    TermList atoms = {0};
    opaque_atoms(engine, term, &atoms);
    EACH(atom, &atoms)
        if (((*atom)->symbol->is_lost && (*atom)->symbol->role != SYMBOL_TALLY) ||
            ((*atom)->kind == TERM_APPLY && text_equal((*atom)->symbol->name, "int")))
            return true;
    return false;
}

// The checks among the first `seen` forgotten facts. That list only grows, and can be long.
typedef struct {
    Term checks;
    size_t seen;
} Recalled;

Term forgotten_checks(const Engine *engine, const TermList *atoms) {
    static const char key = 0;
    TermList lost = {0};
    EACH(atom, atoms)
        if (term_is_lost_except(*atom, SYMBOL_TALLY))
            PUSH(engine->arena, &lost, *atom);
    if (!lost.count)
        return engine->one;
    Map *by_atoms = engine_attachment(engine, &key, sizeof *by_atoms);
    Recalled *recalled = map_get(by_atoms, lost.items, lost.count * sizeof(Term));
    if (!recalled) {
        recalled = arena_copy(engine->arena, &(Recalled){engine->one, 0}, sizeof *recalled);
        map_put(engine->arena, by_atoms, lost.items, lost.count * sizeof(Term), recalled);
    }
    for (const TermList *facts = forgotten_facts(engine); recalled->seen < facts->count;) {
        Term fact = facts->items[recalled->seen++];
        if (term_contains_any(fact, &lost))
            recalled->checks = term_and(engine->terms, recalled->checks, fact);
    }
    return recalled->checks;
}

Term known_of(const Engine *engine, const TermList *atoms) {
    return term_and(engine->terms, state_known(engine), forgotten_checks(engine, atoms));
}

static int64_t divisor_in(Term check, Term atom) {
    Term tested = check->kind == TERM_ZERO ? check->operands[0] : check;
    if (tested == check || tested->count != 2 || tested->operands[0] != atom ||
        !term_is_constant(tested->operands[1]) || tested->operands[1]->value > LARGEST_START)
        return 1;
    int64_t number = tested->operands[1]->value;
    return MAX(1, tested->kind == TERM_REMAINDER ? number
                  : tested->kind == TERM_BIT_AND ? number + 1
                                                 : 1);
}

int64_t required_multiple(Term known, Term atom) {
    int64_t multiple = MAX(1, term_multiple_of(atom));
    Parts checks = term_conjuncts(&known);
    for (size_t index = 0; index < checks.count && multiple <= LARGEST_START; index++) {
        int64_t divisor = divisor_in(checks.items[index], atom);
        if (divisor > 1)
            multiple *= divisor / greatest_common_divisor(multiple, divisor);
    }
    return multiple;
}

const Region *region_loaded(Term term) {
    const Symbol *version =
        term->kind == TERM_APPLY && term->count == 2 ? term->operands[0]->symbol : NULL;
    return version ? version->version_of : NULL;
}

static Term unwrap(Term term, void *terms) {
    if (term->kind == TERM_WRAP && term->range.high >= INT32_MAX)
        return without_wraps(terms, term->operands[0]);
    return term->kind == TERM_SUM || term->kind == TERM_PRODUCT ? NULL : term;
}

Term without_wraps(Terms *terms, Term term) {
    return term_rewrite(terms, term, unwrap, terms);
}

bool is_maximum(Terms *terms, Term term) {
    const Term *parts = term->operands;
    return term->kind == TERM_CHOICE && (parts[0] == term_less(terms, parts[2], parts[1]) ||
                                         parts[0] == term_less_equal(terms, parts[2], parts[1]));
}

bool is_minimum(Terms *terms, Term term) {
    const Term *parts = term->operands;
    return term->kind == TERM_CHOICE && (parts[0] == term_less(terms, parts[1], parts[2]) ||
                                         parts[0] == term_less_equal(terms, parts[1], parts[2]));
}

static Term split_minimum(Terms *terms, Term test) {
    Parts summands = test->kind == TERM_NONPOSITIVE ? term_summands(test->operands) : (Parts){0};
    for (size_t index = 0; index < summands.count; index++) {
        Term bound = summands.items[index];
        Term least = bound->kind == TERM_WRAP ? without_wraps(terms, bound) : bound;
        if (summands.coefficients[index] < 0 && (least->depends & DEPENDS_BLOCK) &&
            is_minimum(terms, least))
            return term_and(
                terms,
                term_substitute(terms, test, bound, without_wraps(terms, least->operands[1])),
                term_substitute(terms, test, bound, without_wraps(terms, least->operands[2])));
    }
    return test;
}

// A comparison as unsigned numbers also holds if the bound is negative, which is left out.
static Term split_test(Terms *terms, Term test) {
    for (size_t side = 0; test->kind == TERM_ANY && test->count == 2 && side < 2; side++) {
        Term split = split_minimum(terms, test->operands[side]);
        if (split != test->operands[side] && !(test->operands[!side]->depends & DEPENDS_THREAD))
            return split;
    }
    return split_minimum(terms, test);
}

Term without_minimums(Terms *terms, Term condition) {
    Parts tests = term_conjuncts(&condition);
    Term result = condition;
    for (size_t index = 0; index < tests.count; index++) {
        Term test = tests.items[index], split = split_test(terms, test);
        if (split != test)
            result = term_and(terms, term_other_conjuncts(terms, result, test), split);
    }
    return result;
}

Term access_condition(const Engine *engine, const Access *access) {
    return term_and(engine->terms, access->guard, access->facts);
}

unsigned axes_read(const Engine *engine, const Launch *launch) {
    static const char key = 0;
    unsigned *axes = run_attachment(engine, launch, &key, sizeof *axes);
    if (*axes)
        return *axes;
    *axes = DEPENDS_OPAQUE;
    EACH(access, &launch->run->accesses)
        *axes |= access->guard->depends | access->pointer.term->depends |
                 (access->stored.term ? access->stored.term->depends : 0);
    EACH(barrier, &launch->run->barriers)
        *axes |= barrier->guard->depends;
    return *axes;
}

bool has_rows(const Engine *engine, const Launch *launch) {
    return axes_read(engine, launch) & DEPENDS_THREAD & ~(unsigned)DEPENDS_THREAD_X;
}
