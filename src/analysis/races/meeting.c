// Turns a conflict into a question for the solver. Two threads race if both reach their accesses,
// no barrier that binds both lies between, and their bytes overlap. The answer may not rest on a
// lucky choice of opaque values, so a block of opaque size is tried at two sizes, and opaque bounds
// are kept as small as they can be.
#include "analysis/races/meeting.h"

#include "models/device/primitives.h"

// One conflict in one sample of the launch.
typedef struct {
    const Engine *engine;
    Budget *budget;
    const Conflict *conflict;
    Pair *pair;
    Term reach, meet;
    Valuation witness;
    bool is_reached; // by two threads at once
} Meeting;

static Term seen_by(Pair *pair, int side, Term term) {
    return side ? pair_second(pair, term) : pair_first(pair, term);
}

static bool counts_warps(Term term) {
    if (term->kind == TERM_DIVIDE && (term->depends & DEPENDS_THREAD) &&
        term_is(term->operands[1], WARP_SIZE))
        return true;
    for (size_t index = 0; (term->depends & DEPENDS_THREAD) && index < term->count; index++)
        if (counts_warps(term->operands[index]))
            return true;
    return false;
}

// A kernel that synchronises warps and never its block is likely meant for blocks of one warp,
// unless it tells its warps apart. So is one whose block had one warp when it was last known.
static bool may_have_one_warp(const Engine *engine, const Conflict *conflict) {
    const Launch *launch = conflict->uses[0]->access->launch;
    if (launch->earlier_threads && launch->earlier_threads <= WARP_SIZE)
        return true;
    if (counts_warps(conflict->offsets[0]) || counts_warps(conflict->offsets[1]))
        return false;
    EACH(barrier, &launch->run->barriers)
        if (barrier->scope != SCOPE_WARP)
            return false;
    return launch->run->barriers.count && block_sample_count(launch) > 1 &&
           heuristic(engine, "block-of-one-warp");
}

static Term same_phase(const Conflict *conflict, Pair *pair, Scope scope) {
    return pair_same_phase(pair, conflict->uses[0]->labels[scope],
                           conflict->uses[1]->labels[scope]);
}

// Whether the later access reads what the earlier one wrote, in memory that is not volatile.
static bool needs_fence(const Conflict *conflict) {
    const Access *first = conflict->uses[0]->access;
    const Access *second = conflict->uses[1]->access;
    return is_plain(first, ACCESS_WRITE) && is_plain(second, ACCESS_READ) && !first->is_volatile &&
           !second->is_volatile;
}

// No warp operation that binds both lanes lies between their accesses.
static Term same_step_of_warp(const Engine *engine, const Conflict *conflict, Pair *pair) {
    Terms *terms = engine->terms;
    const LaneSymbols *symbols = lane_symbols(engine);
    Term labels[2];
    for (int side = 0; side < 2; side++)
        labels[side] =
            term_substitute(terms, conflict->uses[side]->labels[SCOPE_WARP], symbols->needs_fence,
                            term_constant(terms, needs_fence(conflict)));
    Term same = pair_same_phase(pair, labels[0], labels[1]);
    Term lane = lane_of(engine, pair->sample->launch);
    same = term_substitute(terms, same, symbols->partner, pair_second(pair, lane));
    return term_substitute(terms, same, pair_twin(pair, symbols->partner), pair_first(pair, lane));
}

// Both threads get to their accesses, and no barrier that binds both lies between.
static Term both_reach(const Engine *engine, const Conflict *conflict, Pair *pair) {
    Terms *terms = engine->terms;
    Term all = term_and(terms, pair->apart, same_phase(conflict, pair, conflict->scope));
    for (int side = 0; side < 2; side++)
        all = term_and(terms, all, seen_by(pair, side, conflict->uses[side]->known));
    unsigned axes = conflict->offsets[0]->depends | conflict->offsets[1]->depends;
    all = term_and(terms, all, pair_confined(pair, axes));
    if (conflict->scope == SCOPE_GRID)
        return all;
    Term same_step = same_step_of_warp(engine, conflict, pair);
    same_step = term_and(terms, same_step, pair->in_step);
    if (may_have_one_warp(engine, conflict))
        return term_and(terms, all, term_and(terms, pair->same_warp, same_step));
    return term_and(terms, all, term_or(terms, term_not(terms, pair->same_warp), same_step));
}

// An access outside its region is another rule's finding.
static Term in_bounds(const Engine *engine, const Conflict *conflict, int side) {
    Term size = conflict->uses[side]->access->target.region->size.term;
    Term offset = conflict->offsets[side];
    if (!term_is_constant(size) || (offset->depends & DEPENDS_OPAQUE))
        return engine->one;
    return term_and(engine->terms, term_less_equal(engine->terms, engine->zero, offset),
                    term_less(engine->terms, offset, size));
}

static Term both_meet(const Engine *engine, const Conflict *conflict, Pair *pair) {
    Terms *terms = engine->terms;
    Term all = pair_meets(pair, conflict->offsets[0], conflict->uses[0]->bytes,
                          conflict->offsets[1], conflict->uses[1]->bytes);
    all = term_and(terms, all, conflict_harm(conflict, pair));
    for (int side = 0; side < 2; side++) {
        Term valid = term_and(terms, conflict->assumed[side], in_bounds(engine, conflict, side));
        all = term_and(terms, all, seen_by(pair, side, valid));
    }
    return all;
}

// Whether an opaque value in a condition limits which threads of a block get to an access. One that
// also involves the block, such as `i < n`, leaves the shared memory of full blocks as it is.
static bool limits_threads(Term conjunct, const Access *access) {
    return (conjunct->depends & DEPENDS_OPAQUE) && (conjunct->depends & DEPENDS_THREAD) &&
           !(is_in_shared_memory(access) && (conjunct->depends & DEPENDS_BLOCK));
}

// Keeps a loop with an opaque bound to two iterations, and other opaque bounds to `most`.
static Term small_bounds(const Meeting *meeting, int side, int64_t most) {
    const Engine *engine = meeting->engine;
    Terms *terms = engine->terms;
    const Access *access = meeting->conflict->uses[side]->access;
    Term guard = seen_by(meeting->pair, side, access->guard);
    Term all = engine->one;
    Parts conjuncts = term_conjuncts(&guard);
    for (size_t index = 0; index < conjuncts.count; index++) {
        Term conjunct = conjuncts.items[index];
        TermList symbols = {0};
        if (conjunct->depends & DEPENDS_OPAQUE)
            term_symbols(engine->arena, conjunct, &symbols);
        EACH(symbol, &symbols) {
            bool is_iteration = (*symbol)->depends & DEPENDS_ITERATION;
            bool is_bound =
                !((*symbol)->depends & DEPENDS_FREE) && limits_threads(conjunct, access);
            int64_t limit = is_iteration ? 1 : most;
            if ((is_iteration || is_bound) && (*symbol)->range.low <= limit)
                all = term_and(terms, all,
                               term_less_equal(terms, *symbol, term_constant(terms, limit)));
        }
    }
    return all;
}

static bool is_refuted(const Meeting *meeting, Term condition) {
    return solver_refutes(solver_of(meeting->engine), meeting->budget, condition);
}

static Answer ask(Meeting *meeting, Term condition) {
    Valuation witness;
    Answer answer = solver_ask(solver_of(meeting->engine), meeting->budget, condition, &witness);
    if (answer == ANSWER_YES)
        meeting->witness = witness;
    return answer;
}

static Answer try_sample(Meeting *meeting) {
    const Engine *engine = meeting->engine;
    Terms *terms = engine->terms;
    meeting->reach = both_reach(engine, meeting->conflict, meeting->pair);
    meeting->meet = both_meet(engine, meeting->conflict, meeting->pair);
    if (meeting->pair->sample->chosen.count && is_refuted(meeting, meeting->reach))
        return ANSWER_NO;
    Term both = term_and(terms, meeting->reach, meeting->meet);
    // `row[16*tid + k]` for `k < n` is right if n is at most 16, and its callers may see to that.
    // So opaque bounds grow only until two threads can get through.
    meeting->is_reached = is_refuted(meeting, both) || !heuristic(engine, "small-bounds");
    if (meeting->is_reached)
        return ask(meeting, both);
    for (int64_t most = SMALLEST_BOUND; most <= LARGEST_BOUND; most *= BOUND_GROWTH) {
        Term small =
            term_and(terms, small_bounds(meeting, 0, most), small_bounds(meeting, 1, most));
        meeting->is_reached = !is_refuted(meeting, term_and(terms, meeting->reach, small));
        if (meeting->is_reached)
            return ask(meeting, term_and(terms, both, small));
    }
    return ANSWER_NO;
}

// Code that has a slot for each warp is meant for several warps, so it skips the tiny block.
static int first_sample(const Engine *engine, const Conflict *conflict) {
    return block_sample_count(conflict->uses[0]->access->launch) > 1 &&
           conflict->uses[0] != conflict->uses[1] &&
           (counts_warps(conflict->offsets[0]) || counts_warps(conflict->offsets[1])) &&
           heuristic(engine, "slot-for-each-warp");
}

// Which threads share a warp is not known if a block has rows of an opaque length.
static bool has_opaque_warps(const Engine *engine, const Launch *launch) {
    return !term_is_constant(launch->block[0].term) && has_rows(engine, launch);
}

// The threads must meet in the first two samples that let them through. The later one is told of,
// since it has several warps, unless only the smaller is sure to have a sensible shape.
static Answer try_samples(const Engine *engine, const Launch *launch, Meeting *chosen) {
    const Conflict *conflict = chosen->conflict;
    int met = 0;
    for (int step = first_sample(engine, conflict); step < block_sample_count(launch) && met < 2;
         step++) {
        Meeting meeting = {.engine = engine,
                           .budget = chosen->budget,
                           .conflict = conflict,
                           .pair = thread_pair(engine, launch, step, conflict->scope)};
        Answer answer = try_sample(&meeting);
        if (answer != ANSWER_YES && meeting.is_reached)
            return answer;
        if (answer == ANSWER_YES && (!met++ || !has_opaque_warps(engine, launch)))
            *chosen = meeting;
    }
    return met ? ANSWER_YES : ANSWER_NO;
}

// A read of a slot that constants pick says that the block has the thread which fills it, however
// large that makes the block.
static bool names_its_writer(const Engine *engine, const Conflict *conflict) {
    const Use *read = conflict->uses[conflict->uses[1]->access->kind == ACCESS_READ];
    if (read->slots <= 0 || read->access->kind != ACCESS_READ ||
        (read->offset->depends & DEPENDS_OPAQUE))
        return false;
    for (int side = 0; side < 2; side++) {
        Parts conjuncts = term_conjuncts(&conflict->uses[side]->guard);
        for (size_t index = 0; index < conjuncts.count; index++)
            if (limits_threads(conjuncts.items[index], read->access))
                return false;
    }
    return heuristic(engine, "slot-has-a-writer");
}

static Answer try_slots(const Engine *engine, const Launch *launch, Meeting *meeting) {
    Conflict *bounded = arena_copy(engine->arena, meeting->conflict, sizeof *bounded);
    Term fits = term_less(engine->terms, launch->thread[0],
                          term_constant(engine->terms, bounded->uses[0]->slots));
    for (int side = 0; side < 2; side++)
        bounded->assumed[side] = term_and(engine->terms, bounded->assumed[side], fits);
    *meeting = (Meeting){.engine = engine,
                         .budget = meeting->budget,
                         .conflict = bounded,
                         .pair = thread_pair(engine, launch, FULL_BLOCK, SCOPE_BLOCK)};
    return try_sample(meeting);
}

// Prefers a witness in two warps, which no lockstep could save.
static Scope widest_scope(Meeting *meeting) {
    Terms *terms = meeting->engine->terms;
    Pair *pair = meeting->pair;
    if (!witness_value(&meeting->witness, pair->same_warp) ||
        has_opaque_warps(meeting->engine, pair->sample->launch))
        return pair->scope;
    Term both = term_and(terms, meeting->reach, meeting->meet);
    return ask(meeting, term_and(terms, both, term_not(terms, pair->same_warp))) == ANSWER_YES
               ? SCOPE_BLOCK
               : SCOPE_WARP;
}

static RaceKind kind_of(const Conflict *conflict, Scope scope) {
    const Access *first = conflict->uses[0]->access;
    const Access *second = conflict->uses[1]->access;
    if (conflict->scattered)
        return RACE_SCATTER;
    if (first->is_atomic && second->is_atomic)
        return RACE_ATOMIC_SCOPE;
    if (scope == SCOPE_WARP && !conflict->is_lost_update && first != second)
        return RACE_LOCKSTEP;
    return is_in_shared_memory(first) ? RACE_SHARED : RACE_GLOBAL;
}

// A witness is a proof if the block is known, its blocks exist whatever the grid is, and no opaque
// value chose which cells the threads use.
static bool is_proof(const Engine *engine, const Conflict *conflict, const Race *race) {
    const Launch *launch = race->accesses[0]->launch;
    bool is_proven = conflict->is_certain && block_sample_count(launch) == 1;
    // A box between two unknown corners may be a face, with one cell across it.
    for (int axis = 0; axis < 3 && is_loop_launch(launch) && is_hidden_launch(launch); axis++)
        is_proven &= race->threads[0].block[axis] == race->threads[1].block[axis] ||
                     launch->kernel->loops[axis].step;
    for (int side = 0; side < 2; side++) {
        for (int axis = 0; axis < 3 && !is_loop_launch(launch); axis++)
            is_proven &=
                !race->threads[side].block[axis] ||
                race->threads[side].block[axis] < state_range(engine, launch->grid[axis].term).low;
        is_proven = is_proven && !is_dropped_by(engine, race->accesses[side], &race->threads[side]);
        Parts conjuncts = term_conjuncts(&race->accesses[side]->guard);
        for (size_t index = 0; index < conjuncts.count; index++)
            is_proven &= !limits_threads(conjuncts.items[index], race->accesses[side]) ||
                         (conjuncts.items[index]->kind == TERM_NONPOSITIVE &&
                          !(conflict->offsets[side]->depends & DEPENDS_THREAD));
    }
    return is_proven;
}

// The witness in the symbols of the run, some of which the sample has replaced.
static Valuation first_values(const Meeting *meeting) {
    TermList symbols = {0};
    term_symbols(meeting->engine->arena, meeting->conflict->uses[0]->offset, &symbols);
    Valuation values = {0};
    EACH(symbol, &symbols)
        if ((*symbol)->depends & DEPENDS_FREE)
            PUSH(meeting->engine->arena, &values,
                 (Binding){*symbol,
                           witness_value(&meeting->witness, pair_first(meeting->pair, *symbol))});
    return values;
}

Answer find_meeting(const Engine *engine, Budget *budget, const Conflict *conflict, Race *race) {
    const Access *first = conflict->uses[0]->access;
    const Access *second = conflict->uses[1]->access;
    Meeting meeting = {.budget = budget, .conflict = conflict};
    Answer answer = try_samples(engine, second->launch, &meeting);
    if (answer == ANSWER_NO && names_its_writer(engine, conflict))
        answer = try_slots(engine, second->launch, &meeting);
    if (answer != ANSWER_YES)
        return answer;
    Scope scope = widest_scope(&meeting);
    // Within one warp, CUB's collectives pass their values by shuffles or synchronise the warp.
    if (scope == SCOPE_WARP &&
        (is_block_collective(first->call) || is_block_collective(second->call)) &&
        heuristic(engine, "collective-of-one-warp"))
        return ANSWER_NO;
    Pair *pair = meeting.pair;
    Term place = pair_first(pair, conflict->offsets[0]);
    int64_t offsets[] = {witness_value(&meeting.witness, place),
                         witness_value(&meeting.witness, pair_second(pair, conflict->offsets[1]))};
    *race = (Race){.kind = kind_of(conflict, scope),
                   .accesses = {first, second},
                   .threads = {sample_thread(pair->sample, &meeting.witness),
                               pair_second_thread(pair, &meeting.witness)},
                   .offset = offsets[offsets[1] > offsets[0]],
                   .has_offset = !(place->depends & DEPENDS_OPAQUE),
                   .values = first_values(&meeting),
                   .divisors = conflict->uses[0]->divisors,
                   .scope = scope,
                   .evidence = conflict->evidence,
                   .is_lost_update = conflict->is_lost_update};
    race->is_certain = is_proof(engine, conflict, race);
    return ANSWER_YES;
}
