// The mask of a warp operation does not match the lanes that make the call.
#include "analysis/bounds/proof.h"
#include "analysis/threads/pair.h"
#include "analysis/threads/walk.h"
#include "models/device/primitives.h"
#include "rules/barrier/missing_lanes.h"
#include "rules/support/witness.h"

#include <inttypes.h>

typedef enum {
    MASK_FITS,
    MASK_OMITS_CALLER,
    MASK_OMITS_SOURCE,
    MASK_NAMES_ABSENT,
} Flaw;

typedef struct {
    Flaw flaw;
    Thread caller;
    uint32_t mask;
    int64_t lane; // the one that is left out, or absent
    int64_t block_threads;
} Mismatch;

static Lanes lanes_of(Walk *walk, Term guard, int64_t rank) {
    return walk_lanes(walk, sample_term(walk->sample, guard))[rank / WARP_SIZE];
}

// Lanes in two branches may meet, if each branch makes the same call.
static bool meets_elsewhere(Walk *walk, const Barrier *barrier, int64_t caller, int64_t absent) {
    EACH(other, &walk->sample->launch->run->barriers) {
        if (other->call->function != barrier->call->function || other->guard == barrier->guard)
            continue;
        Lanes lanes = lanes_of(walk, other->guard, caller);
        if (!(lanes.always >> caller % WARP_SIZE & 1) && !(lanes.never >> absent & 1))
            return true;
    }
    return false;
}

static Mismatch check_caller(Walk *walk, const Barrier *barrier, const WarpOperands *operands,
                             int64_t rank, uint32_t absent) {
    int64_t mask;
    int64_t source;
    walk_to(walk, rank);
    if (!term_value(&walk->values, sample_term(walk->sample, operands->mask.value.term), &mask))
        return (Mismatch){0};
    Mismatch found = {MASK_OMITS_CALLER, walk->thread, (uint32_t)mask, rank % WARP_SIZE, 0};
    if (!(found.mask >> found.lane & 1))
        return found;
    if (term_is(operands->width.value.term, WARP_SIZE) && operands->lane.value.term &&
        term_value(&walk->values, operands->lane.value.term, &source) &&
        !(found.mask >> (source & (WARP_SIZE - 1)) & 1) &&
        primitive_of(barrier->call) == PRIMITIVE_SHUFFLE)
        return (Mismatch){MASK_OMITS_SOURCE, found.caller, found.mask, source & (WARP_SIZE - 1), 0};
    if (!(found.mask & absent))
        return (Mismatch){0};
    int64_t lane = __builtin_ctz(found.mask & absent);
    bool meets = meets_elsewhere(walk, barrier, rank, lane);
    return (Mismatch){meets ? MASK_FITS : MASK_NAMES_ABSENT, found.caller, found.mask, lane, 0};
}

static Mismatch check_block(Walk *walk, const Barrier *barrier) {
    WarpOperands operands = warp_operands(barrier->call);
    Mismatch found = {0};
    for (int64_t first = 0; first < walk->count && !found.flaw; first += WARP_SIZE) {
        Lanes lanes = lanes_of(walk, barrier->guard, first);
        uint32_t absent = lanes.never & lanes_of(walk, barrier->exited, first).never;
        if (!absent && is_full_mask(operands.mask.value.term))
            continue;
        for (int lane = 0; lane < WARP_SIZE && !found.flaw; lane++)
            if (lanes.always >> lane & 1)
                found = check_caller(walk, barrier, &operands, first + lane, absent);
    }
    found.block_threads = walk->count;
    return found;
}

// The calls of a run share its walks. NULL if there is no such block.
static Walk *walk_of(const Engine *engine, const Launch *launch, int step, bool at_last_block) {
    static const char key = 0;
    Walk(*walks)[2] = run_attachment(engine, launch, &key, BLOCK_SAMPLES * sizeof *walks);
    Walk *walk = &walks[step][at_last_block];
    if (!walk->sample && !walk_begin(engine, launch, step, at_last_block, walk))
        walk->count = 0;
    return walk->count ? walk : NULL;
}

static Mismatch check_sample(const Engine *engine, const Launch *launch, const Barrier *barrier,
                             int step) {
    Mismatch found = {0};
    for (int last = 0; last <= !!(barrier->guard->depends & DEPENDS_BLOCK) && !found.flaw; last++) {
        Walk *walk = walk_of(engine, launch, step, last);
        if (walk)
            found = check_block(walk, barrier);
    }
    return found;
}

// A mask for the first 1, 2, 4, 8 or 16 lanes may be meant for a block of that size.
static bool suits_small_block(const Engine *engine, Mismatch found) {
    return found.flaw == MASK_OMITS_CALLER && !(found.mask & (found.mask + 1)) &&
           __builtin_popcount(__builtin_popcount(found.mask)) == 1 &&
           heuristic(engine, "mask-for-small-block");
}

// An unknown block may not be chosen so as to break the mask, so the flaw must show in a small one
// and in a large one. If the mask follows the block, those two must really differ.
static Mismatch check_samples(const Engine *engine, const Launch *launch, const Barrier *barrier) {
    if (block_sample_count(launch) == 1)
        return check_sample(engine, launch, barrier, TINY_BLOCK);
    Mismatch small = check_sample(engine, launch, barrier, SMALL_BLOCK);
    if (!small.flaw || suits_small_block(engine, small))
        return (Mismatch){0};
    Mismatch large = check_sample(engine, launch, barrier, LARGE_BLOCK);
    bool follows_block = warp_operands(barrier->call).mask.value.term->depends & DEPENDS_OPAQUE;
    return large.flaw && (!follows_block || large.block_threads != small.block_threads)
               ? small
               : (Mismatch){0};
}

// Whether some caller's mask leaves out its own lane or its source, whatever the unknowns are. A
// lane that is absent may yet meet the others in code that we do not see.
static bool is_sure_mismatch(const Engine *engine, const Launch *launch, const Barrier *barrier,
                             Mismatch found) {
    Terms *terms = engine->terms;
    WarpOperands operands = warp_operands(barrier->call);
    Term mask = operands.mask.value.term;
    if (found.flaw == MASK_NAMES_ABSENT || (mask->depends & DEPENDS_OPAQUE))
        return false;
    Valuation caller = {0};
    for (int axis = 0; axis < 3; axis++) {
        PUSH(engine->arena, &caller, (Binding){launch->thread[axis], found.caller.index[axis]});
        PUSH(engine->arena, &caller,
             (Binding){launch->block_index[axis], found.caller.block[axis]});
    }
    Term lane =
        found.flaw == MASK_OMITS_SOURCE ? operands.lane.value.term : thread_rank(engine, launch);
    lane = term_bitwise(terms, TERM_BIT_AND, lane, term_constant(terms, WARP_SIZE - 1));
    Term bit = term_bitwise(terms, TERM_BIT_AND, term_bitwise(terms, TERM_SHIFT_RIGHT, mask, lane),
                            engine->one);
    return is_proven(engine, launch, term_and(terms, barrier->guard, barrier->facts),
                     term_equal(terms, bit, engine->zero), &caller);
}

static void report_mismatch(Check *check, const Launch *launch, const Barrier *barrier,
                            Mismatch found) {
    static const char *const flaws[] = {
        [MASK_OMITS_CALLER] = "leaves out its own lane,",
        [MASK_OMITS_SOURCE] = "leaves out the lane that it reads from,",
        [MASK_NAMES_ABSENT] = "names a lane that does not make the call,"};
    Finding *finding = report(
        check, barrier->site.location,
        "%s calls %s with the mask 0x%" PRIx32 ", which %s lane %" PRId64,
        describe_thread(check->engine, &found.caller, barrier->guard->depends & DEPENDS_BLOCK),
        barrier->call->function->name, found.mask, flaws[found.flaw],
        found.lane + check->engine->unit->language->first_index);
    if (!is_sure_mismatch(check->engine, launch, barrier, found))
        finding->severity = SEVERITY_WARNING;
    note_callers(check, finding, barrier->site);
    add_help(
        check, finding, "%s",
        found.flaw == MASK_NAMES_ABSENT
            ? arena_format(check->engine->arena,
                           "make the call in all lanes, or take the mask from %s before the branch",
                           check->engine->unit->language->ballot)
            : "a mask has one bit for each lane that takes part; 0xffffffff is the whole warp");
}

// The part of a guard that rests on data which each lane loads for itself.
static Term data_part(const Engine *engine, Term guard) {
    Term part = engine->one;
    Parts conjuncts = term_conjuncts(&guard);
    for (size_t index = 0; index < conjuncts.count; index++)
        if ((conjuncts.items[index]->depends & DEPENDS_LOADED) &&
            (conjuncts.items[index]->depends & DEPENDS_THREAD) &&
            variation_of(conjuncts.items[index], SCOPE_BLOCK) == VARIES_BY_DATA)
            part = term_and(engine->terms, part, conjuncts.items[index]);
    return part;
}

// The full mask under a condition on the data. An else branch with the same call would meet it.
static Mismatch check_data_guard(const Engine *engine, const Launch *launch,
                                 const Barrier *barrier) {
    Terms *terms = engine->terms;
    Term part = data_part(engine, barrier->guard);
    if (part == engine->one || variation_of(barrier->exited, SCOPE_BLOCK) == VARIES_UNKNOWN)
        return (Mismatch){0};
    EACH(other, &launch->run->barriers)
        if (other->call->function == barrier->call->function &&
            term_and(terms, other->guard, part) == engine->zero)
            return (Mismatch){0};
    Pair *pair = thread_pair(engine, launch, block_sample_count(launch) - 1, SCOPE_BLOCK);
    Term skips = term_and(terms, term_not(terms, part), term_not(terms, barrier->exited));
    Term both = term_and(terms, pair_first(pair, barrier->guard), pair_second(pair, skips));
    both = term_and(terms, both, term_not(terms, pair_agrees(pair, part)));
    both = term_and(terms, both, term_and(terms, pair->same_warp, pair->in_step));
    Valuation witness;
    Topic topic = {"every lane in the mask gets here", barrier->site, launch};
    if (!find_witness(engine, topic, term_and(terms, both, pair->apart), &witness))
        return (Mismatch){0};
    return (Mismatch){
        MASK_NAMES_ABSENT, sample_thread(pair->sample, &witness), UINT32_MAX,
        witness_value(&witness, pair_second(pair, thread_rank(engine, launch))) % WARP_SIZE, 0};
}

static void on_kernel(Check *check, const Launch *launch) {
    const Engine *engine = check->engine;
    if (!launch->run || launch->is_repeat || launch->is_library)
        return;
    Map seen = {0};
    EACH(barrier, &launch->run->barriers) {
        Term mask = warp_operands(barrier->call).mask.value.term;
        Term key[] = {mask, barrier->guard, barrier->exited};
        bool is_full = is_full_mask(mask);
        if (!mask || (mask->depends & DEPENDS_PER_THREAD) || map_get(&seen, key, sizeof key) ||
            (is_full && is_uniform(barrier->guard, SCOPE_BLOCK)))
            continue;
        map_put(engine->arena, &seen, key, sizeof key, barrier);
        Mismatch found = check_samples(engine, launch, barrier);
        if (!found.flaw && is_full)
            found = check_data_guard(engine, launch, barrier);
        if (found.flaw)
            report_mismatch(check, launch, barrier, found);
    }
    check_missing_lanes(check, launch);
}

const Rule rule_wrong_warp_mask = {.on_kernel = on_kernel};
