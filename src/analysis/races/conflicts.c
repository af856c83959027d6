// Two threads that touch one cell, one of them writing, are not always a bug. A pair of accesses
// is judged here before anything is asked about addresses: first by its kinds, then by the idioms
// that correct code uses, then by its guards, and last by any index that comes from data.
#include "analysis/races/conflicts.h"

#include "analysis/races/scatter.h"
#include "base/text.h"
#include "models/device/primitives.h"

bool kinds_conflict(const Engine *engine, const Use *first, const Use *second, Scope scope) {
    const Access *one = first->access;
    const Access *other = second->access;
    if (!((one->kind | other->kind) & ACCESS_WRITE))
        return false;
    if (one->is_atomic && other->is_atomic)
        return one->atomic_scope < scope || other->atomic_scope < scope;
    // Threads take turns under a lock, and which lock guards which data cannot be seen.
    if (first->is_locked && second->is_locked && heuristic(engine, "lock"))
        return false;
    // Global memory is made volatile so that threads can talk through it while they run.
    if (!is_in_shared_memory(one) && (one->is_volatile || other->is_volatile) &&
        heuristic(engine, "volatile-global"))
        return false;
    // The block that draws the last ticket from a counter goes on when all others have finished.
    return !(scope == SCOPE_GRID && second->has_ticket && heuristic(engine, "last-ticket"));
}

// Whether a value is computed from what a region holds, other than as an index; or may be.
static bool comes_from(Term value, const Region *region) {
    const Region *loaded = region_loaded(value);
    if (loaded || value->kind == TERM_SYMBOL)
        return loaded == region ||
               (value->kind == TERM_SYMBOL && (value->depends & DEPENDS_PER_THREAD));
    for (size_t index = 0; index < value->count; index++)
        if (comes_from(value->operands[index], region))
            return true;
    return false;
}

// Whether a test compares the order of something with what a read gave.
static bool is_ordered_against(Term test, const Access *read) {
    if (test->kind == TERM_ZERO || test->kind == TERM_NONZERO)
        test = test->operands[0];
    bool is_real = test->kind == TERM_APPLY && text_equal(test->symbol->name, "real<");
    Parts sides = test->kind == TERM_NONPOSITIVE ? term_summands(test->operands)
                                                 : (Parts){test->operands, NULL, is_real ? 2 : 0};
    for (size_t index = 0; index < sides.count; index++)
        if (region_loaded(sides.items[index]) == read->target.region &&
            sides.items[index]->operands[1] == read->target.offset)
            return true;
    return false;
}

// `if (x > *best) *best = x`, at a cell that all threads share.
static bool keeps_extreme(const Engine *engine, const Use *first, const Use *second) {
    const Access *read = first->access, *write = second->access;
    if (first->offset != second->offset || !is_uniform(first->offset, SCOPE_GRID) ||
        !is_plain(read, ACCESS_READ) || !is_plain(write, ACCESS_WRITE) || !write->stored.term ||
        is_uniform(write->stored.term, SCOPE_GRID))
        return false;
    Term test = term_other_conjuncts(engine->terms, write->guard, read->guard);
    return term_contains(test, write->stored.term) && is_ordered_against(test, read);
}

// `a[i] += x`, or the read and the write of `a[i] = a[i] + x`.
static bool is_lost_update(const Use *first, const Use *second) {
    if (first == second)
        return is_plain(first->access, ACCESS_UPDATE);
    Term stored = second->access->stored.term;
    return first->offset == second->offset && first->access->guard == second->access->guard &&
           !is_block_collective(second->access->call) && is_plain(first->access, ACCESS_READ) &&
           is_plain(second->access, ACCESS_WRITE) &&
           (!stored || comes_from(stored, second->access->target.region));
}

static bool are_both_stores(const Conflict *conflict) {
    return is_plain(conflict->uses[0]->access, ACCESS_WRITE) &&
           is_plain(conflict->uses[1]->access, ACCESS_WRITE);
}

static bool is_store_then_read(const Conflict *conflict) {
    return is_plain(conflict->uses[0]->access, ACCESS_WRITE) &&
           conflict->uses[1]->access->kind == ACCESS_READ;
}

// Whether every thread of the scope stores the same values to the same cells.
static bool is_common_store(const Use *use, Scope scope) {
    Term stored = use->access->stored.term;
    unsigned varying = DEPENDS_THREAD | DEPENDS_PER_THREAD |
                       (scope == SCOPE_GRID ? DEPENDS_BLOCK | DEPENDS_PER_BLOCK : 0);
    unsigned depends =
        use->offset->depends | use->access->guard->depends | (stored ? stored->depends : 0);
    return !(depends & varying) && (stored || scope == SCOPE_BLOCK);
}

// Whether a value is made from one that is known to differ between threads, by sums and
// conversions.
static bool is_distinct(Term value) {
    if (!value || !(value->depends & DEPENDS_PER_THREAD))
        return false;
    if (value->kind == TERM_SYMBOL)
        return value->symbol->role == SYMBOL_DISTINCT;
    size_t distinct = 0;
    bool keeps_apart = value->kind == TERM_SUM || value->kind == TERM_WRAP ||
                       (value->kind == TERM_APPLY && value->count == 1);
    for (size_t index = 0; keeps_apart && index < value->count; index++)
        distinct += is_distinct(value->operands[index]);
    return distinct == 1;
}

// Whether a test involves a result such as a ticket, which may let just one thread through.
static bool tests_distinct_value(Term guard) {
    for (size_t index = 0; (guard->depends & DEPENDS_PER_THREAD) && index < guard->count; index++)
        if (tests_distinct_value(guard->operands[index]))
            return true;
    return guard->symbol &&
           (guard->symbol->role == SYMBOL_DISTINCT || guard->symbol->role == SYMBOL_VOTE);
}

// Threads draw tickets because several of them get there, whatever the data that lets them through.
static bool stores_ticket(const Access *access) {
    return is_distinct(access->stored.term) && (access->stored.term->depends & DEPENDS_LOADED) &&
           !tests_distinct_value(access->guard);
}

// What a loop has computed for a whole block may follow from the block's place along one axis
// only, the same one that picks the cell.
static bool may_follow_from_cell(const Access *access) {
    Term stored = access->stored.term;
    return term_is_lost(stored) && !(stored->depends & (DEPENDS_THREAD | DEPENDS_PER_THREAD)) &&
           (access->target.offset->depends & DEPENDS_BLOCK);
}

// Whether the terms show what a thread stores, and whether it does.
static bool is_legible_store(const Access *access, Scope scope) {
    if (is_distinct(access->stored.term))
        return stores_ticket(access) || variation_of(access->guard, scope) == VARIES_VISIBLY;
    return access->stored.term && variation_of(access->stored.term, scope) != VARIES_UNKNOWN &&
           !may_follow_from_cell(access) && variation_of(access->guard, scope) == VARIES_VISIBLY;
}

// Whether a thread stores a constant to global memory when its data calls for it, and not to a cell
// of its own.
static bool raises_flag(const Access *write, const Access *read, Scope scope) {
    Term offset = write->target.offset;
    if ((offset->depends & DEPENDS_THREAD) && variation_of(offset, scope) == VARIES_VISIBLY)
        return false;
    return !is_in_shared_memory(write) && is_plain(write, ACCESS_WRITE) && write->stored.term &&
           !write->stored.term->depends && read->kind == ACCESS_READ &&
           variation_of(write->guard, scope) != VARIES_VISIBLY;
}

// One thread clears a flag, and others raise it when their data calls for it.
static bool clears_raised_flag(const Access *clear, const Access *raise, Scope scope) {
    return is_legible_store(clear, scope) && !clear->stored.term->depends && raise->stored.term &&
           !raise->stored.term->depends && !(raise->target.offset->depends & DEPENDS_THREAD) &&
           variation_of(raise->guard, scope) == VARIES_BY_DATA;
}

static bool is_peek(const Conflict *conflict) {
    const Use *first = conflict->uses[0];
    const Use *second = conflict->uses[1];
    return is_plain(first->access, ACCESS_READ) && second->access->is_atomic &&
           first->offset == second->offset;
}

// The summand of a term that is a load of the cell that an atomic updates, or NULL.
static Term load_of_cell(Term sum, const Access *atomic) {
    Parts parts = term_summands(&sum);
    for (size_t index = 0; index < parts.count; index++)
        if (region_loaded(parts.items[index]) == atomic->target.region &&
            parts.items[index]->operands[1] == atomic->target.offset)
            return parts.items[index];
    return NULL;
}

static bool is_result_tested(const Access *atomic) {
    EACH(later, &atomic->launch->run->accesses)
        if (later > atomic && tests_distinct_value(later->guard))
            return true;
    return false;
}

// Whether an atomic may do the wrong thing because it acts on a stale read of its cell. A maximum
// that is skipped for the very value that it would offer loses nothing, and neither does a counter
// whose result is tested again.
static bool acts_on_stale_read(const Engine *engine, const Access *atomic) {
    Terms *terms = engine->terms;
    const char *name = atomic->call ? atomic->call->function->name : "";
    Term operand = atomic->stored.term;
    if (!operand || term_is_lost(operand))
        return false;
    bool exchanges = name_matches(name, "atomic[Ee]xch*");
    if (exchanges && load_of_cell(operand, atomic))
        return true;
    Parts tests = term_conjuncts(&atomic->guard);
    for (size_t index = 0; index < tests.count; index++) {
        if (tests.items[index]->kind != TERM_NONPOSITIVE)
            continue;
        Term test = without_wraps(terms, tests.items[index]->operands[0]);
        Term load = load_of_cell(test, atomic);
        if (!load)
            continue;
        if (!name_matches(name, "atomic@([Mm]in|[Mm]ax)*"))
            return exchanges
                       ? !term_is_constant(operand)
                       : name_matches(name, "atomic@([Aa]dd|[Ss]ub)*") && !is_result_tested(atomic);
        Term gain = term_subtract(terms, without_wraps(terms, operand), load);
        return !term_is_constant(
            term_add(terms, test, term_scale(terms, gain, term_coefficient(test, load))));
    }
    return false;
}

static bool is_idiom(const Engine *engine, const Conflict *conflict) {
    const Use *first = conflict->uses[0];
    const Access *one = first->access;
    const Access *other = conflict->uses[1]->access;
    Scope scope = conflict->scope;
    // A thread may look at a cell before it updates it atomically: a stale value costs only a
    // retry.
    if (is_peek(conflict))
        return !acts_on_stale_read(engine, other) && heuristic(engine, "peek-before-atomic");
    // A reader that has made the same stores itself gains nothing from those of other threads.
    if (is_store_then_read(conflict) && is_common_store(first, scope))
        return heuristic(engine, "own-store");
    // Threads often store one value to one cell, so two stores count only if seen to differ.
    if (are_both_stores(conflict))
        return !(is_legible_store(one, scope) && is_legible_store(other, scope)) &&
               !clears_raised_flag(one, other, scope) && heuristic(engine, "equal-stores");
    // A flag such as "found" lets other threads stop early, and to see it late does no harm.
    return (raises_flag(one, other, scope) || raises_flag(other, one, scope)) &&
           heuristic(engine, "raised-flag");
}

// Whether a test of equality has an operand that differs between threads in an unknown way.
static bool may_elect(Term guard, Scope scope) {
    Parts conjuncts = term_conjuncts(&guard);
    for (size_t index = 0; index < conjuncts.count; index++)
        if (conjuncts.items[index]->kind != TERM_NONPOSITIVE &&
            variation_of(conjuncts.items[index], scope) == VARIES_UNKNOWN)
            return true;
    return false;
}

// False if the guards may keep two threads from both getting there, in a way that terms do not
// show.
static bool judge_guards(const Engine *engine, Conflict *conflict) {
    Scope scope = conflict->scope;
    Term first = conflict->uses[0]->guard;
    Term second = conflict->uses[1]->guard;
    Variation one = variation_of(first, scope);
    Variation other = variation_of(second, scope);
    if ((!one && !other) || is_uniform(one ? second : first, scope))
        return true;
    conflict->is_certain = false;
    if (conflict->uses[0] == conflict->uses[1] && stores_ticket(conflict->uses[0]->access))
        return true;
    if (is_peek(conflict))
        return !may_elect(second, scope);
    if (keeps_extreme(engine, conflict->uses[0], conflict->uses[1]))
        return !one;
    // A test such as `atomicAdd(p, 1) == 0`, or of a lane that a vote chose, lets one thread pass.
    if (conflict->is_lost_update)
        return !(may_elect(second, scope) && heuristic(engine, "elected-thread"));
    // Data often gives threads roles that exclude each other, as the colours of a graph do.
    bool may_exclude = (one && other) || one == VARIES_UNKNOWN || other == VARIES_UNKNOWN;
    return !(may_exclude && heuristic(engine, "roles-from-data"));
}

// A loaded index meets nothing unless it is taken to have some value.
static bool judge_indices(const Engine *engine, Conflict *conflict) {
    const Access *access = conflict->uses[0]->access;
    Scope scope = scatter_scope(access);
    Variation one = variation_of(conflict->offsets[0], scope);
    Variation other = variation_of(conflict->offsets[1], scope);
    for (int side = 0; side < 2; side++)
        if (is_common_lookup(conflict->uses[side]) &&
            !(conflict->offsets[!side]->depends & DEPENDS_OPAQUE) &&
            heuristic(engine, "first-of-a-table"))
            return assume_small_index(engine, conflict, side);
    if (conflict->scope != scope || (!one && !other))
        return true;
    if (one == VARIES_BY_DATA && conflict->is_lost_update)
        return assume_equal_indices(engine, conflict);
    // A table in shared memory is small and used whole, so data will pick its first elements too.
    if ((!one || !other) && is_in_shared_memory(access) && heuristic(engine, "first-of-a-table"))
        return assume_small_index(engine, conflict, one ? 0 : 1);
    // A loop gives a row its default so that the elements which are picked next stand out in it.
    if (!one && are_both_stores(conflict) && is_fill(conflict->uses[0]) &&
        heuristic(engine, "scatter-into-a-fill"))
        return assume_small_index(engine, conflict, 1);
    return true;
}

// Volatile memory, a choice among stores, and a look at a global counter or flag are races that
// authors accept knowingly.
static bool may_be_meant(const Engine *engine, const Conflict *conflict) {
    const Access *one = conflict->uses[0]->access;
    const Access *other = conflict->uses[1]->access;
    bool may_poll = !is_in_shared_memory(one) &&
                    (one->kind == ACCESS_READ || other->kind == ACCESS_READ) &&
                    (one->is_atomic || other->is_atomic || term_is_constant(one->stored.term) ||
                     term_is_constant(other->stored.term));
    return (one->is_volatile || other->is_volatile || are_both_stores(conflict) || may_poll) &&
           heuristic(engine, "accepted-race");
}

bool find_conflict(const Engine *engine, const Use *first, const Use *second, Scope scope,
                   Conflict *conflict) {
    bool is_extreme = keeps_extreme(engine, first, second);
    *conflict = (Conflict){.uses = {first, second},
                           .scope = scope,
                           .offsets = {first->offset, second->offset},
                           .assumed = {engine->one, engine->one},
                           .is_lost_update = is_lost_update(first, second) || is_extreme};
    conflict->is_certain = !may_be_meant(engine, conflict) && !is_peek(conflict) && !is_extreme;
    for (int side = 0; side < 2; side++) {
        const Use *use = conflict->uses[side];
        conflict->is_certain &= use->guard == use->access->guard && !use->divisors.count &&
                                !is_skipped_by_data(use->labels[scope]);
    }
    return !is_idiom(engine, conflict) && judge_guards(engine, conflict) &&
           judge_indices(engine, conflict);
}

Term conflict_harm(const Conflict *conflict, Pair *pair) {
    const Engine *engine = pair->sample->engine;
    Terms *terms = engine->terms;
    const Access *first = conflict->uses[0]->access;
    Term one = first->stored.term;
    Term other = conflict->uses[1]->access->stored.term;
    if (conflict->scattered)
        return term_equal(terms, pair_first(pair, conflict->scattered),
                          pair_second(pair, conflict->scattered));
    if (are_both_stores(conflict) && heuristic(engine, "equal-stores"))
        return term_not(terms, one == other ? pair_agrees(pair, one)
                                            : term_equal(terms, pair_first(pair, one),
                                                         pair_second(pair, other)));
    if (!is_store_then_read(conflict) || !heuristic(engine, "own-store"))
        return engine->one;
    // If the reader has made the same store, only a difference between the two stores could harm.
    Term did_so_too = term_and(terms, first->guard,
                               term_equal(terms, conflict->offsets[0], conflict->offsets[1]));
    return term_not(terms, pair_second(pair, did_so_too));
}
