// In a reduction of one pass, each block writes its part, one of its threads draws a ticket from a
// counter, and the block with the last ticket reads all parts. A fence orders only the writes of
// the thread that runs it, so the writes of other threads need a barrier before the ticket is
// drawn. With no fence at all, even that thread's own writes may arrive after its ticket.
#include "analysis/races/signals.h"

// The last atomic before a position that a block's threads would all make on one global counter.
static const Access *counter_before(const Use *read) {
    const Access *first = read->access->launch->run->accesses.items;
    for (const Access *access = read->access; access-- != first;)
        if (access->is_atomic && access->kind == ACCESS_UPDATE && !is_in_shared_memory(access) &&
            access->target.region && access->target.region != read->access->target.region)
            return is_uniform(access->target.offset, SCOPE_BLOCK) ? access : NULL;
    return NULL;
}

static bool is_made_by_one_thread(Pair *pair, const Access *signal) {
    const Engine *engine = pair->sample->engine;
    Terms *terms = engine->terms;
    Term both = term_and(terms, pair_first(pair, signal->guard), pair_second(pair, signal->guard));
    both = term_and(terms, both, pair_confined(pair, signal->guard->depends));
    return is_impossible(engine, term_and(terms, both, pair->apart));
}

static bool is_overtaken(Pair *pair, const Use *write, const Access *signal, Valuation *witness) {
    const Engine *engine = pair->sample->engine;
    Terms *terms = engine->terms;
    Term all = pair_same_phase(pair, write->labels[SCOPE_BLOCK], signal->phases[SCOPE_BLOCK]);
    if (write->access->phases[SCOPE_WARP] != signal->phases[SCOPE_WARP])
        all = term_and(terms, all, term_not(terms, pair->same_warp));
    all = term_and(terms, term_and(terms, all, pair->apart), pair_first(pair, write->known));
    all = term_and(terms, all, pair_second(pair, access_condition(engine, signal)));
    all = term_and(terms, all, pair_confined(pair, write->offset->depends));
    return all != engine->zero &&
           find_witness(engine, about_access("this signal comes too early", signal), all, witness);
}

// A block's part that the block with the ticket may read, since it reads those of all blocks.
static const Access *unfenced_part(const Uses *uses, const Use *read, const Access *signal) {
    if ((read->offset->depends & (DEPENDS_BLOCK | DEPENDS_PER_BLOCK)) ||
        !(read->offset->depends & DEPENDS_FREE))
        return NULL;
    EACH(write, uses)
        if (write->access < signal && is_plain(write->access, ACCESS_WRITE) &&
            (write->offset->depends & DEPENDS_BLOCK) &&
            write->labels[SCOPE_GRID] == read->labels[SCOPE_GRID])
            return write->access;
    return NULL;
}

bool find_early_signal(const Engine *engine, const Uses *uses, Race *race) {
    const Access *signal = NULL;
    const Use *read = NULL;
    EACH(use, uses)
        if (!signal && use->has_ticket &&
            (use->access->kind == ACCESS_READ || use->access->is_atomic)) {
            read = use;
            signal = counter_before(use);
        }
    if (!signal || signal->launch->run->handoffs.count)
        return false;
    const Launch *launch = uses->items[0].access->launch;
    Pair *pair = thread_pair(engine, launch, block_sample_count(launch) - 1, SCOPE_BLOCK);
    if (!is_made_by_one_thread(pair, signal))
        return false;
    if (!launch->run->has_fence) {
        *race = (Race){.kind = RACE_GLOBAL,
                       .accesses = {unfenced_part(uses, read, signal), signal},
                       .scope = SCOPE_GRID,
                       .lack = LACKS_FENCE_BEFORE_SIGNAL};
        return race->accesses[0] && launch->run->is_complete && !launch->run->has_handshake;
    }
    EACH(write, uses) {
        Valuation witness;
        if (write->access > signal || !(write->access->kind & ACCESS_WRITE) ||
            variation_of(write->guard, SCOPE_BLOCK) != VARIES_VISIBLY ||
            !((write->offset->depends & DEPENDS_THREAD) || write->access->is_atomic) ||
            !is_overtaken(pair, write, signal, &witness))
            continue;
        *race = (Race){
            .kind = RACE_GLOBAL,
            .accesses = {write->access, signal},
            .threads = {sample_thread(pair->sample, &witness), pair_second_thread(pair, &witness)},
            .scope = SCOPE_BLOCK,
            .lack = LACKS_BARRIER_BEFORE_SIGNAL};
        return true;
    }
    return false;
}
