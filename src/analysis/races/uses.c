// Sorts a run's accesses by region, and notes for each what the code around it says: whether a lock
// is held, and whether a ticket has been drawn.
#include "analysis/races/uses.h"

#include "analysis/races/shapes.h"
#include "models/device/primitives.h"

// Whether all threads see the same memory through this access, and it can be judged.
static bool can_race(const Access *access) {
    const Region *region = access->target.region;
    if (access->target.kind != TARGET_REGION || !term_is_constant(access->bytes.term) ||
        access->bytes.term->value < 1 || region->is_many || region->is_per_thread ||
        !access_is_certain(access))
        return false;
    // Only a script shows when a bulk copy is over.
    return (region->space == SPACE_SHARED && !is_bulk_copy(access->call)) ||
           (region->space != SPACE_SHARED && region->space != SPACE_LOCAL &&
            !space_is_pageable(region->space) && is_uniform(region->base, SCOPE_GRID));
}

// The positions from the first compare-and-swap or exchange to the last write of memory that was
// swapped, which is where a lock may be held. Shared memory is guarded by locks in shared memory.
static Range locked_stretch(const Engine *engine, const KernelRun *run, bool is_shared) {
    Range stretch = {INT64_MAX, 0};
    Map locks = {0};
    for (size_t position = 0; position < run->accesses.count; position++) {
        const Access *access = &run->accesses.items[position];
        if (primitive_of(access->call) == PRIMITIVE_SWAP &&
            (!is_shared || is_in_shared_memory(access))) {
            stretch.low = locks.count ? stretch.low : (int64_t)position;
            map_put_pointer(engine->arena, &locks, access->target.region, access);
        }
        if ((access->kind & ACCESS_WRITE) && map_get_pointer(&locks, access->target.region))
            stretch.high = (int64_t)position;
    }
    return stretch;
}

// Only the result of an atomic is both loaded and each thread's own.
static bool is_ticket(Term term) {
    if (!term || !(term->depends & DEPENDS_LOADED) || !(term->depends & DEPENDS_PER_THREAD))
        return false;
    for (size_t index = 0; index < term->count; index++)
        if (is_ticket(term->operands[index]))
            return true;
    return term->kind == TERM_SYMBOL;
}

// The condition under which no part of an offset falls back on a value that all threads share, as
// `min(i, n - 1)` does.
static Term is_unclamped(const Engine *engine, Term term) {
    if (term->kind == TERM_CHOICE) {
        bool is_limit = is_uniform(term->operands[1], SCOPE_BLOCK);
        if (is_limit != is_uniform(term->operands[2], SCOPE_BLOCK) &&
            !is_uniform(term->operands[0], SCOPE_BLOCK))
            return is_limit ? term_not(engine->terms, term->operands[0]) : term->operands[0];
    }
    Term all = engine->one;
    bool is_polynomial =
        term->kind == TERM_SUM || term->kind == TERM_PRODUCT || term->kind == TERM_WRAP;
    for (size_t index = 0; is_polynomial && index < term->count; index++)
        all = term_and(engine->terms, all, is_unclamped(engine, term->operands[index]));
    return all;
}

static Term early_round(Term term, void *context) {
    const Engine *engine = context;
    if (term->kind != TERM_SYMBOL || term->symbol->role != SYMBOL_ROUND)
        return term->depends & DEPENDS_PER_THREAD ? NULL : term;
    Term *early = engine_attachment(engine, term->symbol, sizeof *early);
    if (!*early)
        *early =
            term_symbol(engine->terms, (Symbol){.depends = DEPENDS_ITERATION, .range = {0, 1}});
    return *early;
}

// How many rounds a loop has may be up to the data, and an index that moves with them would meet
// nothing. So a thread is taken to be in one of the first two.
static void keep_to_early_rounds(const Engine *engine, Use *use) {
    Terms *terms = engine->terms;
    use->guard = term_rewrite(terms, use->access->guard, early_round, (void *)engine);
    Term offset = term_rewrite(terms, use->offset, early_round, (void *)engine);
    if (offset != use->offset || use->guard != use->access->guard)
        use->known = term_rewrite(terms, use->known, early_round, (void *)engine);
    use->offset = offset;
}

static Use use_of(const Engine *engine, const Access *access) {
    Terms *terms = engine->terms;
    Use use = {.access = access,
               .known = access_condition(engine, access),
               .bytes = access->bytes.term->value,
               .moves_tile = access->is_asynchronous || is_matrix_move(access->call)};
    // Threads past the end often read the last element to avoid a branch, and then drop the value.
    if (access->kind == ACCESS_READ && heuristic(engine, "clamped-read"))
        use.known = term_and(terms, use.known, is_unclamped(engine, access->target.offset));
    use.offset = term_simplify(terms, use.known, access->target.offset);
    keep_to_early_rounds(engine, &use);
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
        use.labels[scope] = term_simplify(terms, use.known, access->phases[scope]);
    if (!is_legible(use.labels[SCOPE_BLOCK]))
        record_gap(engine, GAP_PRECISION, access->site, NULL,
                   "too many branches decide which barrier comes before this access");
    use.span = term_range_given(terms, use.known, use.offset);
    if (__builtin_add_overflow(use.span.high, use.bytes - 1, &use.span.high))
        use.span.high = INT64_MAX;
    return use;
}

RegionUses uses_by_region(const Engine *engine, const KernelRun *run) {
    RegionUses regions = {0};
    Map numbers = {0};
    EACH(access, &run->accesses) {
        if ((access->kind & ACCESS_WRITE) && can_race(access) &&
            !map_get_pointer(&numbers, access->target.region)) {
            map_put_pointer(engine->arena, &numbers, access->target.region,
                            arena_copy(engine->arena, &regions.count, sizeof regions.count));
            PUSH(engine->arena, &regions, (Uses){0});
        }
    }
    Range locked[] = {locked_stretch(engine, run, false), locked_stretch(engine, run, true)};
    bool is_ticket_shared = false;
    bool may_have_ticket = run->handoffs.count;
    for (size_t position = 0; position < run->accesses.count; position++) {
        const Access *access = &run->accesses.items[position];
        const size_t *number = map_get_pointer(&numbers, access->target.region);
        if (number && *number < regions.count && can_race(access)) {
            Use use = use_of(engine, access);
            Range held = locked[is_in_shared_memory(access)];
            use.position = position;
            use.is_locked = held.low <= (int64_t)position && (int64_t)position <= held.high;
            use.has_ticket = may_have_ticket && (is_ticket_shared || is_ticket(access->guard)) &&
                             variation_of(access->guard, SCOPE_GRID) != VARIES_VISIBLY;
            PUSH(engine->arena, &regions.items[*number], use);
        }
        may_have_ticket |= access->is_atomic;
        is_ticket_shared |= is_in_shared_memory(access) && is_ticket(access->stored.term);
    }
    EACH(uses, &regions)
        read_shapes(engine, uses);
    return regions;
}

static bool takes_value_of(const Engine *engine, const Access *user, const Access *read) {
    TermList atoms = {0};
    Term parts[] = {user->target.offset, user->stored.term, user->guard};
    for (size_t index = 0; index < COUNT_OF(parts); index++)
        if (parts[index])
            opaque_atoms(engine, parts[index], &atoms);
    EACH(atom, &atoms)
        if (region_loaded(*atom) == read->target.region &&
            (*atom)->operands[1] == read->target.offset)
            return true;
    return false;
}

bool is_dropped_by(const Engine *engine, const Access *read, const Thread *reader) {
    const Launch *launch = read->launch;
    bool is_used = false;
    EACH(user, &launch->run->accesses) {
        if (user <= read || !is_plain(read, ACCESS_READ) || !takes_value_of(engine, user, read))
            continue;
        Term guard = user->guard;
        for (int axis = 0; axis < 3; axis++)
            if (!term_is_constant(launch->thread[axis]))
                guard = term_substitute(engine->terms, guard, launch->thread[axis],
                                        term_constant(engine->terms, reader->index[axis]));
        if (guard != engine->zero)
            return false;
        is_used = true;
    }
    return is_used;
}
