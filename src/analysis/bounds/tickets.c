// Rewrites an access so that the search for overruns may choose the ticket, as it does an
// iteration.
#include "analysis/bounds/tickets.h"

#include "analysis/threads/inspect.h"

static Term ticket_in(const Engine *engine, Term offset) {
    TermList atoms = {0};
    opaque_atoms(engine, offset, &atoms);
    EACH(atom, &atoms)
        if ((*atom)->symbol->role == SYMBOL_DISTINCT && ((*atom)->depends & DEPENDS_LOADED))
            return *atom;
    return NULL;
}

static bool is_capacity_test(Terms *terms, Term test, Term ticket) {
    if (test->kind != TERM_NONPOSITIVE)
        return false;
    Term excess = without_wraps(terms, test->operands[0]);
    return term_coefficient(excess, ticket) > 0;
}

// Tests of a thread's own data decide who draws a ticket, and not how many do.
static bool selects_threads(Term test) {
    return (test->depends & DEPENDS_PER_THREAD) ||
           ((test->depends & DEPENDS_LOADED) && (test->depends & DEPENDS_FREE));
}

const Ticket *ticket_freed(const Engine *engine, const Access *access) {
    Terms *terms = engine->terms;
    Term offset = access->target.offset;
    Term drawn = offset->depends & DEPENDS_PER_THREAD ? ticket_in(engine, offset) : NULL;
    if (!drawn)
        return NULL;
    Term guard = engine->one;
    bool is_tested = false;
    Parts tests = term_conjuncts(&access->guard);
    for (size_t index = 0; index < tests.count; index++) {
        is_tested |= is_capacity_test(terms, tests.items[index], drawn);
        if (term_contains(tests.items[index], drawn) || !selects_threads(tests.items[index]))
            guard = term_and(terms, guard, tests.items[index]);
    }
    if (!is_tested || !heuristic(engine, "counter-reaches-capacity"))
        return NULL;
    Symbol any = {.depends = DEPENDS_ITERATION | DEPENDS_LOOSE, .range = {0, HUGE_SIZE}};
    Ticket ticket = {drawn, term_symbol(terms, any), *access};
    ticket.access.target.offset = term_substitute(terms, offset, drawn, ticket.free);
    ticket.access.guard = term_substitute(terms, guard, drawn, ticket.free);
    ticket.access.facts = term_substitute(terms, access->facts, drawn, ticket.free);
    return arena_copy(engine->arena, &ticket, sizeof ticket);
}
