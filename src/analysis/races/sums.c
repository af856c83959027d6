// `atomicAdd(&sum[key], x)` says that other threads have the same key. A thread that reads that
// cell back and stores what it makes of it therefore stores a partial sum. No witness is needed,
// which is as well, since the key is loaded data.
#include "analysis/races/sums.h"

#include "base/text.h"

static bool loads_cell(Term term, const Access *read) {
    if (!term || !(term->depends & DEPENDS_LOADED))
        return false;
    if (region_loaded(term))
        return region_loaded(term) == read->target.region &&
               term->operands[1] == read->target.offset;
    for (size_t index = term->kind == TERM_CHOICE; index < term->count; index++)
        if (loads_cell(term->operands[index], read))
            return true;
    return false;
}

// Whether the thread's next write is a plain store of something that is computed from a read.
static bool is_stored(const Access *read) {
    const KernelRun *run = read->launch->run;
    const Access *next = read;
    while (next < run->accesses.items + run->accesses.count - 1 && !(next->kind & ACCESS_WRITE))
        next++;
    return is_plain(next, ACCESS_WRITE) && loads_cell(next->stored.term, read);
}

static bool adds_before(const Engine *engine, const Access *add, const Access *read) {
    return add->is_atomic && add->call && add->target.offset == read->target.offset &&
           add->phases[SCOPE_BLOCK] == read->phases[SCOPE_BLOCK] &&
           name_matches(add->call->function->name, "*[Aa]tomic@([Aa]dd|[Ss]ub)*") &&
           !is_impossible(engine, term_and(engine->terms, add->guard, read->guard));
}

bool find_partial_sum(const Engine *engine, const Uses *uses, Race *race) {
    const KernelRun *run = uses->items[0].access->launch->run;
    // With a fence, the thread may know that it is the last.
    if (run->has_fence || run->handoffs.count)
        return false;
    const Use *first_atomic = NULL;
    EACH(use, uses) {
        const Access *read = use->access;
        first_atomic = first_atomic || !read->is_atomic ? first_atomic : use;
        if (!first_atomic || !is_plain(read, ACCESS_READ) || read->is_volatile || use->is_locked ||
            variation_of(read->target.offset, SCOPE_GRID) == VARIES_VISIBLY || !is_stored(read))
            continue;
        for (const Use *add = first_atomic; add < use; add++) {
            if (!adds_before(engine, add->access, read))
                continue;
            *race = (Race){.kind = RACE_GLOBAL,
                           .accesses = {add->access, read},
                           .scope = SCOPE_GRID,
                           .lack = LACKS_END_OF_SUM};
            return true;
        }
    }
    return false;
}
