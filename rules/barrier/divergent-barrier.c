// Some threads of a block wait at a barrier that others, which have not returned, go past.
#include "analysis/bounds/proof.h"
#include "analysis/threads/pair.h"
#include "base/text.h"
#include "models/device/primitives.h"
#include "rules/support/rule.h"
#include "rules/support/witness.h"

// The part of a guard that is seen to differ within a block.
static Term divergent_part(const Engine *engine, Term guard) {
    Term part = engine->one;
    Parts conjuncts = term_conjuncts(&guard);
    for (size_t index = 0; index < conjuncts.count; index++) {
        Term conjunct = conjuncts.items[index];
        if (!is_uniform(conjunct, SCOPE_BLOCK) && !term_is_lost(conjunct) &&
            variation_of(conjunct, SCOPE_BLOCK) != VARIES_UNKNOWN)
            part = term_and(engine->terms, part, conjunct);
    }
    return part;
}

// The first thread waits at the barrier, and the second neither does nor has returned.
static bool find_split(Pair *pair, const Barrier *barrier, Term part, Valuation *witness) {
    const Engine *engine = pair->sample->engine;
    Terms *terms = engine->terms;
    Term waits = term_and(terms, barrier->guard, barrier->facts);
    Term passes = term_and(terms, term_not(terms, part), term_not(terms, barrier->exited));
    Term both = term_and(terms, pair_first(pair, waits),
                         pair_second(pair, term_and(terms, passes, barrier->facts)));
    both = term_and(terms, both, term_and(terms, pair->apart, pair_confined(pair, part->depends)));
    Topic topic = {"every thread gets to this barrier", barrier->site, pair->sample->launch};
    return find_witness(engine, topic, both, witness);
}

// A barrier that the second thread goes on to, where the two then wait for each other in vain.
static const Barrier *next_barrier(const Launch *launch, const Barrier *barrier, Pair *pair,
                                   const Valuation *witness) {
    const Barrier *end = launch->run->barriers.items + launch->run->barriers.count;
    for (const Barrier *later = barrier + 1; later < end; later++) {
        int64_t holds;
        if (binds_block(later->call) &&
            term_value(witness, pair_second(pair, later->guard), &holds) && holds)
            return later;
    }
    return NULL;
}

// Whether the two threads part ways whatever the unknowns are. If not, the condition itself still
// says that it differs between them.
static bool is_sure_split(const Engine *engine, const Launch *launch, const Barrier *barrier,
                          Term part) {
    Terms *terms = engine->terms;
    Term known = term_and(terms, term_and(terms, barrier->guard, barrier->facts),
                          term_not(terms, barrier->exited));
    return block_sample_count(launch) == 1 &&
           !((part->depends | limits_on(engine, known, part)->depends) & DEPENDS_OPAQUE);
}

static bool lies_behind(const Engine *engine, Term guard, Term part) {
    return term_shared_conjuncts(engine->terms, guard, part) == part;
}

// Counts the barriers behind a test, and says whether the branch does anything else.
static size_t barriers_behind(const Engine *engine, const KernelRun *run, Term part,
                              bool *is_busy) {
    size_t count = 0;
    *is_busy = false;
    EACH(barrier, &run->barriers)
        count += binds_block(barrier->call) && lies_behind(engine, barrier->guard, part);
    EACH(access, &run->accesses)
        *is_busy |= lies_behind(engine, access->guard, part);
    return count;
}

// The hardware counts whole warps, wherever they wait. A branch that holds nothing but as many
// barriers as the other is there to keep that count right. CUDA does not promise
// that, but it often works, so it is no error.
static bool is_balanced(const Engine *engine, const Launch *launch, Term part) {
    Terms *terms = engine->terms;
    Term others = term_not(terms, part);
    bool is_busy[2];
    if (barriers_behind(engine, launch->run, part, &is_busy[0]) !=
            barriers_behind(engine, launch->run, others, &is_busy[1]) ||
        is_busy[0] == is_busy[1])
        return false;
    Pair *pair = thread_pair(engine, launch, block_sample_count(launch) - 1, SCOPE_BLOCK);
    Term parts_lanes = term_and(terms, pair_first(pair, part), pair_second(pair, others));
    parts_lanes = term_and(terms, parts_lanes, term_and(terms, pair->apart, pair->same_warp));
    Valuation witness;
    Topic topic = {"the lanes of a warp take one branch", launch->site, launch};
    return !find_witness(engine, topic, parts_lanes, &witness) &&
           heuristic(engine, "balancing-barrier");
}

static void check_barrier(Check *check, const Launch *launch, const Barrier *barrier, Term part) {
    const Engine *engine = check->engine;
    Valuation witness = {0};
    // A test of the thread's index is there because some threads fail it. So an unknown block
    // counts if it diverges both when it has two warps and when it is large.
    bool is_opaque = block_sample_count(launch) > 1;
    if (is_opaque && !heuristic(engine, "block-has-several-warps"))
        return;
    Pair *pair = thread_pair(engine, launch, is_opaque ? SMALL_BLOCK : TINY_BLOCK, SCOPE_BLOCK);
    if ((is_opaque && !find_split(thread_pair(engine, launch, LARGE_BLOCK, SCOPE_BLOCK), barrier,
                                  part, &witness)) ||
        !find_split(pair, barrier, part, &witness))
        return;
    Thread waits = sample_thread(pair->sample, &witness);
    Thread passes = pair_second_thread(pair, &witness);
    bool by_block = part->depends & DEPENDS_BLOCK;
    bool is_sure = is_sure_split(engine, launch, barrier, part);
    Finding *finding =
        report(check, barrier->site.location, "%s waits at this barrier, and %s %s get to it",
               describe_thread(engine, &waits, by_block), describe_thread(engine, &passes, false),
               is_sure ? "does not" : "may not");
    const Barrier *next = next_barrier(launch, barrier, pair, &witness);
    if (next)
        add_note(check, finding, next->site.location, "%s goes on to this barrier instead",
                 describe_thread(engine, &passes, false));
    if (!next || !is_sure || is_balanced(engine, launch, part))
        finding->severity = SEVERITY_WARNING;
    note_callers(check, finding, barrier->site);
    add_help(check, finding, "%s",
             part->depends & DEPENDS_ITERATION
                 ? "make the loop run as often in every thread, and guard only the work inside it"
                 : "move the barrier out of the condition, and guard only the work around it");
}

// A reduction that is not told how many threads have a value takes one from each.
static bool needs_every_thread(const Call *call) {
    const char *name = call->function->name;
    return (text_equal(name, "cub::BlockReduce::Sum") && call->count == 1) ||
           (text_equal(name, "cub::BlockReduce::Reduce") && call->count == 2);
}

static void check_returns(Check *check, const Launch *launch, const Barrier *barrier, Term part) {
    const Engine *engine = check->engine;
    Barrier counted = *barrier;
    counted.exited = engine->zero;
    Pair *pair = thread_pair(engine, launch, block_sample_count(launch) - 1, SCOPE_BLOCK);
    Valuation witness;
    if (!(barrier->exited->depends & DEPENDS_THREAD) || !find_split(pair, &counted, part, &witness))
        return;
    Thread absent = pair_second_thread(pair, &witness);
    Finding *finding =
        report(check, barrier->site.location,
               "this reduction takes a value from every thread, and %s may have returned",
               describe_thread(engine, &absent, part->depends & DEPENDS_BLOCK));
    finding->severity = SEVERITY_WARNING;
    note_callers(check, finding, barrier->site);
    add_help(check, finding,
             "keep the threads with no element in the reduction, with a neutral value");
}

static void on_kernel(Check *check, const Launch *launch) {
    const Engine *engine = check->engine;
    if (!launch->run || launch->is_repeat)
        return;
    TermList seen = {0};
    EACH(barrier, &launch->run->barriers) {
        if (!(barrier->guard->depends & DEPENDS_THREAD) || !binds_block(barrier->call) ||
            variation_of(barrier->exited, SCOPE_BLOCK) == VARIES_UNKNOWN)
            continue;
        Term part = divergent_part(engine, barrier->guard);
        if (part == engine->one || list_contains(&seen, part))
            continue;
        PUSH(engine->arena, &seen, part);
        if (!has_reported(check, barrier->site.location))
            check_barrier(check, launch, barrier, part);
        if (needs_every_thread(barrier->call) && !has_reported(check, barrier->site.location))
            check_returns(check, launch, barrier, part);
    }
}

const Rule rule_divergent_barrier = {.on_kernel = on_kernel};
