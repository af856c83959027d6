// Goes by the order of the code, and by the guards that a store shares with a read before it.
#include "rules/lifetime/first_read.h"

#include "analysis/overlap/overlap.h"
#include "rules/support/host.h"

static bool is_plain_read(const KernelRun *run, const Access *read) {
    return !run->has_handshake && !run->has_fence && !run->handoffs.count && !read->is_volatile &&
           !read->is_atomic &&
           !(read->in_loop && (read->guard->depends & DEPENDS_ITERATION) && run->barriers.count);
}

// Whether a store to what `first` reads always comes after that read, or after a later one.
static bool follows_read(const Engine *engine, const Access *first, const Access *store) {
    for (const Access *read = first; read < store && store->pointer.term == first->pointer.term;
         read++)
        if (read->kind & ACCESS_READ && read->pointer.term == store->pointer.term &&
            term_is(term_other_conjuncts(engine->terms, read->guard, store->guard), 1))
            return true;
    return false;
}

// If each store comes after that read, wherever the two point, the first of all reads blank memory.
static bool needs_read(const Engine *engine, const Access *read, const Access *store) {
    return read < store && region_is_blank(engine, read->target.region) &&
           term_is(term_other_conjuncts(engine->terms, read->guard, store->guard), 1);
}

bool may_be_stored_first(const Engine *engine, const KernelRun *run, const Access *read) {
    EACH(other, &run->accesses) {
        if (other->kind != ACCESS_WRITE || other->target.region != read->target.region)
            continue;
        if (follows_read(engine, read, other) || needs_read(engine, read, other))
            continue;
        if (other < read ||
            (other->target.offset != read->target.offset && !is_plain_read(run, read)) ||
            term_is(term_at_start(engine, read->guard), 0) || read->guard->depends & DEPENDS_LOADED)
            return true;
    }
    return false;
}
