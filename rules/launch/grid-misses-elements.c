// A grid has too few threads for its kernel's elements, and nothing else takes the rest.
#include "analysis/bounds/shortfall.h"
#include "rules/support/rule.h"
#include "rules/support/witness.h"

#include <inttypes.h>

typedef struct {
    VECTOR(Shortfall) shortfalls;
    VECTOR(const Launch *) launches;
} Grids;

// Work is done in parts by launching one kernel with other numbers, or any with a moved pointer.
static bool continues(const Engine *engine, const Launch *first, const Launch *second) {
    for (size_t index = 0; index < second->count; index++) {
        Term argument = second->arguments[index].term;
        Term offset = NULL;
        if (argument && (argument->depends & DEPENDS_ADDRESS)) {
            if (pointer_region(engine, argument, &offset) && !term_is(offset, 0))
                return true;
        } else if (first->kernel == second->kernel && argument != first->arguments[index].term) {
            return true;
        }
    }
    return false;
}

// Whether a term is made of what a quotient covers or leaves, as `n / 256 * 256` and `n % 256` are.
static bool is_leftover(const Engine *engine, const TermList *quotients, Term term) {
    EACH(quotient, quotients)
        if (term && (term_contains(term, *quotient) ||
                     term_contains(term, term_remainder(engine->terms, (*quotient)->operands[0],
                                                        (*quotient)->operands[1]))))
            return true;
    return false;
}

static bool is_given_leftover(const Engine *engine, const Shortfall *first, const Launch *second) {
    for (size_t index = 0; index < second->count; index++)
        if (is_leftover(engine, &first->quotients, second->arguments[index].term) &&
            second->grid[0].term != first->launch->grid[0].term)
            return true;
    return is_leftover(engine, &first->quotients, second->block[0].term);
}

// Only a launch that is told where the first one stopped can take the remainder of an unknown size.
static bool takes_the_rest(const Engine *engine, const Shortfall *first, const Launch *second) {
    bool may_be_part =
        (!first->quotients.count && !first->is_of_row) ||
        (3 * first->reached <= 2 * first->wanted && first->launch->kernel == second->kernel);
    return (may_be_part && continues(engine, first->launch, second)) ||
           is_given_leftover(engine, first, second);
}

static void on_kernel(Check *check, const Launch *launch) {
    const Engine *engine = check->engine;
    Grids *grids = check->state;
    if (!launch->run || !launch->run->is_complete || launch->is_assumed || launch->is_library ||
        launch->is_repeat)
        return;
    EACH(earlier, &grids->shortfalls)
        earlier->is_repeated |=
            takes_the_rest(engine, earlier, launch) && heuristic(engine, "work-in-parts");
    Shortfall found;
    if (find_shortfall(engine, launch, &found)) {
        EACH(earlier, &grids->launches)
            found.is_repeated |= is_given_leftover(engine, &found, *earlier);
        PUSH(engine->arena, &grids->shortfalls, found);
    }
    PUSH(engine->arena, &grids->launches, launch);
}

// The host, or a copy, may take the rest too.
static void on_access(Check *check, const Access *access) {
    Grids *grids = check->state;
    if (!access->launch)
        EACH(earlier, &grids->shortfalls)
            earlier->is_repeated |=
                is_leftover(check->engine, &earlier->quotients, access->target.offset);
}

static const char *help(const Shortfall *found) {
    if (found->is_of_row)
        return "a block with a cap needs a kernel that loops, stepping by blockDim";
    return found->is_capped
               ? "a grid with a cap needs a kernel that loops, stepping by gridDim * blockDim"
               : "size each axis of the grid by its own extent, rounding up: (n + threads - 1) / "
                 "threads";
}

static void report_shortfall(Check *check, const Shortfall *found) {
    const Engine *engine = check->engine;
    Site site = found->launch->site;
    const char *sizes = describe_sizes(engine, found->launch, &found->sample->chosen, (Value){0});
    Finding *finding =
        report(check, site.location, "%s reaches only %" PRId64 " of %" PRId64 " elements%s%s",
               found->is_of_row ? "a block" : "the grid", found->reached, found->wanted,
               found->is_of_row ? " in its row" : "", sizes);
    add_note(check, finding, found->guard, "the index stops at %" PRId64 ", short of this bound",
             found->reached - 1 + engine->unit->language->first_index);
    note_callers(check, finding, site);
    add_help(check, finding, "%s", help(found));
}

static void on_finish(Check *check) {
    const Grids *grids = check->state;
    EACH(found, &grids->shortfalls)
        if (!found->is_repeated)
            report_shortfall(check, found);
}

const Rule rule_grid_misses_elements = {.state_size = sizeof(Grids),
                                        .on_access = on_access,
                                        .on_kernel = on_kernel,
                                        .on_finish = on_finish};
