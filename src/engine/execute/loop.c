// Executes loops. A short loop whose condition is always decided is unrolled. Any other is studied
// (trial.c), which gives the state after it, and then some iterations are run only for the
// rules to see: an arbitrary one, the next too if it holds a barrier, and the first two if it calls
// CUDA.
#include "engine/execute/loop.h"

Waiting waiting_now(const Engine *engine) {
    const Frame *frame = engine->run->frame;
    return (Waiting){frame->returns.states.count, frame->gotos.count, frame->waiting};
}

void waiting_restore(Engine *engine, Waiting waiting) {
    Frame *frame = engine->run->frame;
    frame->returns.states.count = waiting.returns;
    frame->gotos.count = waiting.gotos;
    frame->waiting = waiting.waiting;
}

static void leave_loop(Engine *engine, void *loop) {
    jump_to(engine, &((Loop *)loop)->exits);
}

static void test_condition(Engine *engine, Loop *loop) {
    const IrNode *condition = ir_operand(loop->node, 0);
    if (condition && state_is_live(&engine->state))
        state_when(engine, term_not(engine->terms, evaluate_condition(engine, condition)),
                   leave_loop, loop);
}

void loop_iterate(Engine *engine, Loop *loop) {
    Frame *frame = engine->run->frame;
    Exit continues = {.cleanups = frame->cleanups.count};
    if (!loop->node->body_first)
        test_condition(engine, loop);
    loop->head = engine->state.guard;
    loop->refused = loop->exits.states.count;

    Breakable breakable = {&loop->exits, &continues, .outer = frame->breakable};
    frame->breakable = &breakable;
    Mark mark = state_mark(engine);
    execute(engine, ir_operand(loop->node, 1));
    unwind(engine, continues.cleanups);
    arrive_at(engine, &continues);
    state_rejoin(engine, mark);
    frame->breakable = breakable.outer;

    execute(engine, ir_operand(loop->node, 2));
    if (loop->node->body_first)
        test_condition(engine, loop);
    unwind(engine, loop->exits.cleanups);
}

static Term new_count(Engine *engine, unsigned depends, Range range) {
    return term_symbol(engine->terms,
                       (Symbol){.name = "iteration", .depends = depends, .range = range});
}

static Term any_count(Engine *engine) {
    return new_count(engine, DEPENDS_ITERATION | DEPENDS_LOOSE, (Range){0, INT32_MAX});
}

// For a comparison that is linear in `count`, how many iterations pass it before the first that
// does not, given that the first does; or NULL. `!=` is taken to be met exactly.
static Term passes_before_failing(Engine *engine, Term condition, Term count) {
    Terms *terms = engine->terms;
    Term factor;
    Term rest;
    if ((condition->kind != TERM_NONPOSITIVE && condition->kind != TERM_NONZERO) ||
        !term_linear_in(terms, condition->operands[0], count, &factor, &rest))
        return NULL;
    if (condition->kind == TERM_NONZERO)
        return term_is_constant(factor) && factor->value
                   ? term_divide(terms, term_scale(terms, rest, -1), factor)
                   : NULL;
    return factor->range.low > 0 ? term_divide(terms, term_subtract(terms, factor, rest), factor)
                                 : NULL;
}

// The most iterations that a condition on `count` allows; INT64_MAX if it does not say.
static int64_t most_iterations(Engine *engine, Term condition, Term count) {
    int64_t most = INT64_MAX;
    Parts parts = term_conjuncts(&condition);
    for (size_t index = 0; index < parts.count; index++) {
        Term passes = passes_before_failing(engine, parts.items[index], count);
        if (passes && state_range(engine, passes).high < most)
            most = state_range(engine, passes).high;
    }
    return most;
}

Term loop_peek(Engine *engine, const Loop *loop, Term count) {
    const IrNode *condition = ir_operand(loop->node, 0);
    if (!condition)
        return engine->one;
    State before = state_fork(engine);
    Waiting waiting = waiting_now(engine);
    engine->muted++;
    const AssignedList *list = assigned_in(engine, loop->node);
    EACH(assigned, list) {
        uint32_t slot = variable_slot(engine, assigned->variable);
        const IrType *type = assigned->variable->type;
        Term start = slot_get(engine, slot).term;
        if (!count || !start || !assigned->stride || type->kind == TYPE_FLOAT)
            continue;
        Term stride = evaluate(engine, assigned->stride).term;
        int64_t scale = type->kind == TYPE_POINTER ? type->element->size : 1;
        stride = term_scale(engine->terms, stride ? stride : engine->zero,
                            assigned->subtracts ? -scale : scale);
        slot_set(
            engine, slot,
            value_of(term_add(engine->terms, start, term_multiply(engine->terms, stride, count))));
    }
    Term result = evaluate_condition(engine, condition);
    unwind(engine, loop->exits.cleanups);
    engine->muted--;
    waiting_restore(engine, waiting);
    state_resume(engine, before);
    return result;
}

// Returns whether the loop is finished.
static bool unroll(Engine *engine, Loop *loop) {
    Term count = any_count(engine);
    Term ahead = loop_peek(engine, loop, count);
    bool is_counted = term_contains(ahead, count);
    int64_t most = is_counted ? most_iterations(engine, ahead, count) : MAX_UNROLLED;
    if (is_counted && most > (engine->launch ? MAX_COUNTED_ON_DEVICE : MAX_COUNTED_ON_HOST))
        most = 0;
    int64_t last_step = engine->run->steps_left - MAX_UNROLLED_STEPS;
    for (; state_is_live(&engine->state); loop->unrolled++) {
        bool is_forced = loop->node->body_first && !loop->unrolled && !is_counted;
        Verdict verdict = is_forced ? ALWAYS : state_decide(engine, loop_peek(engine, loop, NULL));
        bool is_last = verdict == NEVER && (!loop->node->body_first || !loop->unrolled);
        bool is_affordable = !engine->muted && engine->run->steps_left > 0 &&
                             engine->run->steps_left > last_step && loop->unrolled <= most &&
                             most > 0;
        // Once some paths have left, a loop with no counter could go on for any number of rounds.
        bool is_open = !is_counted && loop->exits.states.count;
        if (!is_last && (verdict == MAYBE || !is_affordable || is_open))
            return false;
        loop_iterate(engine, loop);
    }
    return true;
}

// An arbitrary iteration: its number, and what must hold for the loop to get that far.
typedef struct {
    Term count;
    Term reached;
} Iteration;

static bool loads_by(Term term, Term count) {
    if (term->kind == TERM_APPLY || !(term->depends & DEPENDS_LOADED))
        return (term->depends & DEPENDS_LOADED) && term_contains(term, count);
    for (size_t index = 0; index < term->count; index++)
        if (loads_by(term->operands[index], count))
            return true;
    return false;
}

static bool is_monotone(Term condition, Term count) {
    Parts parts = term_conjuncts(&condition);
    for (size_t index = 0; index < parts.count; index++) {
        Term part = parts.items[index];
        if (term_contains(part, count) && (part->kind != TERM_NONPOSITIVE || loads_by(part, count)))
            return false;
    }
    return true;
}

// The head's condition, with `!=` made into a bound.
static Term head_bound(Engine *engine, Term passes, Term count) {
    if (passes->kind != TERM_NONZERO)
        return passes;
    Term total = passes_before_failing(engine, passes, count);
    if (total)
        return term_less(engine->terms, count, total);
    bool is_halving = passes->operands[0]->kind == TERM_SHIFT_RIGHT;
    return is_halving ? term_less(engine->terms, engine->zero, passes->operands[0]) : passes;
}

// The number is free only if the loop's own conditions say exactly which numbers happen.
static Iteration arbitrary_iteration(Engine *engine, const Loop *loop, int64_t first) {
    Terms *terms = engine->terms;
    Term count = any_count(engine);
    Term passes = loop_condition_at(engine, loop, loop->passes, count);
    Term continues = loop_condition_at(engine, loop, loop->continues, count);
    passes = passes ? head_bound(engine, passes, count) : NULL;
    if (!passes || !continues || !is_monotone(passes, count) || !is_monotone(continues, count) ||
        !term_contains(term_and(terms, passes, continues), count)) {
        unsigned depends = DEPENDS_OPAQUE | (engine->launch ? DEPENDS_PER_BLOCK : 0);
        return (Iteration){new_count(engine, depends, (Range){first, INT32_MAX}), engine->one};
    }
    int64_t most = most_iterations(engine, passes, count);
    if (most <= first)
        return (Iteration){count, engine->zero};
    EACH(place, &loop->places)
        if ((place->form == FORM_DOUBLING || place->form == FORM_HALVING) && most > 31 &&
            term_contains(loop->passes, place->probe))
            most = 31;
    bool is_tight = term_is(continues, 1) && most < INT32_MAX &&
                    !(passes->depends & (DEPENDS_OPAQUE | DEPENDS_LOOSE) & ~count->depends) &&
                    term_is_constant(passes_before_failing(engine, passes, count));
    Term own = new_count(engine, DEPENDS_ITERATION | (is_tight ? 0 : DEPENDS_LOOSE),
                         (Range){first, most < INT32_MAX ? most - 1 : INT32_MAX});
    Term after_another =
        term_or(terms, term_equal(terms, own, engine->zero),
                term_substitute(terms, continues, count, term_offset(terms, own, -1)));
    return (Iteration){own,
                       term_and(terms, term_substitute(terms, passes, count, own), after_another)};
}

// What the iterations that the rules see leave behind, which a trial cannot tell.
typedef struct {
    States exits;
    State last;
} Seen;

static void run_seen(Engine *engine, Loop *loop, Seen *seen, bool counts_refusal) {
    size_t before = loop->exits.states.count;
    loop_iterate(engine, loop);
    for (size_t index = counts_refusal ? before : loop->refused; index < loop->exits.states.count;
         index++)
        PUSH(engine->arena, &seen->exits, loop->exits.states.items[index]);
    loop->exits.states.count = before;
    if (state_is_live(&engine->state))
        seen->last = state_fork(engine);
}

static void choose_clocks(Engine *engine, Term condition, const State *then) {
    Term *clocks = engine->state.clocks;
    for (int clock = 0; clock < CLOCK_COUNT; clock++)
        clocks[clock] = term_limited(
            engine, term_choice(engine->terms, condition, then->clocks[clock], clocks[clock]));
}

static void run_arbitrary(Engine *engine, Loop *loop, Seen *seen, int64_t first, int lockstep) {
    Terms *terms = engine->terms;
    engine->state = loop->entry;
    Iteration iteration = arbitrary_iteration(engine, loop, first);
    Symbol *symbol = (Symbol *)iteration.count->symbol;
    symbol->lockstep = engine->launch ? lockstep : SCOPE_COUNT; // all threads share the host's
    if (engine->launch && !lockstep && (iteration.count->depends & DEPENDS_OPAQUE)) {
        iteration.count = term_unknown(engine, symbol->range, symbol->name);
        ((Symbol *)iteration.count->symbol)->role = SYMBOL_ROUND;
    }
    // The iteration is about to show a kernel's writes, and these only stand for earlier ones.
    engine->muted += !!engine->launch;
    loop_advance(engine, loop, iteration.count);
    engine->muted -= !!engine->launch;
    engine->state.tracks = seen->last.tracks;
    state_narrow(engine, iteration.reached);
    Term is_first = term_equal(terms, iteration.count, engine->zero);
    Term label = lockstep ? phase_label(engine) : NULL;
    for (int scope = 0; scope < lockstep; scope++)
        engine->state.phases[scope] =
            term_choice(terms, is_first, loop->entry.phases[scope], label);
    // The copies that are in flight are known only when the first iteration begins.
    if (loop->moves_clocks) {
        engine_settle_copies(engine);
        choose_clocks(engine, is_first, &loop->entry);
    }
    run_seen(engine, loop, seen, false);
    if ((lockstep || loop->moves_clocks) && engine->run->steps_left > -OVERDRAFT_STEPS)
        run_seen(engine, loop, seen, true);
    else if (lockstep)
        record_gap(engine, GAP_BUDGET, engine_site(engine, loop->node->location), NULL,
                   "the budget of steps ran out before two iterations of this loop were compared");
}

static void carry_over(Engine *engine, const Loop *loop, const Seen *seen, int lockstep) {
    State *state = &engine->state;
    Slots tracks = seen->last.tracks;
    Term label = lockstep ? phase_label(engine) : NULL;
    for (int scope = 0; scope < lockstep; scope++)
        state->phases[scope] = label;
    if (loop->moves_clocks)
        engine_settle_copies(engine);
    for (size_t index = seen->exits.count; index--;) {
        const State *exit = &seen->exits.items[index];
        Term taken = term_limited(
            engine, term_other_conjuncts(engine->terms, exit->guard, loop->entry.guard));
        tracks =
            term_is(taken, 1) ? exit->tracks : tracks_merge(engine, taken, exit->tracks, tracks);
        for (int scope = 0; scope < lockstep; scope++)
            state->phases[scope] =
                term_limited(engine, term_choice(engine->terms, taken, exit->phases[scope],
                                                 state->phases[scope]));
        if (loop->moves_clocks)
            choose_clocks(engine, taken, exit);
    }
    state->tracks = tracks;
}

// How many iterations the loop runs, if that is known.
static Term total_iterations(Engine *engine, const Loop *loop) {
    Terms *terms = engine->terms;
    Term count = any_count(engine);
    Term passes = loop_condition_at(engine, loop, loop->passes, count);
    Term total =
        passes && term_is(loop->continues, 1) ? passes_before_failing(engine, passes, count) : NULL;
    if (total) {
        Term is_entered =
            state_simplify(engine, term_substitute(terms, passes, count, engine->zero));
        return term_limited(engine, term_choice(terms, is_entered, total, engine->zero));
    }
    if (!engine->launch || !loop_is_uniform(loop, loop->passes) ||
        !loop_is_uniform(loop, loop->continues))
        return NULL;
    return new_count(engine, DEPENDS_OPAQUE | DEPENDS_PER_BLOCK, (Range){0, INT32_MAX});
}

// The paths that return or jump out of the loop do not come after it.
static void exclude_departed(Engine *engine, const Loop *loop, Waiting before) {
    const Frame *frame = engine->run->frame;
    Term departed = engine->zero;
    for (size_t index = before.returns; index < frame->returns.states.count; index++)
        departed = term_or(engine->terms, departed, frame->returns.states.items[index].guard);
    for (size_t index = before.gotos; index < frame->gotos.count; index++)
        departed = term_or(engine->terms, departed, frame->gotos.items[index].state.guard);
    if (departed != engine->zero)
        state_narrow(engine,
                     term_limited(engine, term_not(engine->terms,
                                                   term_other_conjuncts(engine->terms, departed,
                                                                        loop->entry.guard))));
}

// 1 + the widest scope of the barriers passed since `before`, or 0.
static int widest_barrier(const Engine *engine, const DeviceRun *before) {
    int widest = 0;
    while (before && widest < SCOPE_COUNT &&
           engine->run->device->barriers[widest] != before->barriers[widest])
        widest++;
    return widest;
}

void loop_summarize(Engine *engine, Loop *loop) {
    Waiting before = waiting_now(engine);
    size_t effects = engine->world->notable_calls;
    DeviceRun device = engine->launch ? *engine->run->device : (DeviceRun){0};
    const KernelRun *run = engine->launch ? engine->launch->run : NULL;
    int copy_steps = run ? run->copy_steps : 0;
    loop_study(engine, loop);
    int lockstep = widest_barrier(engine, engine->launch ? &device : NULL);
    loop->moves_clocks = run && (run->copy_steps > copy_steps || (lockstep && run->has_copies));
    bool has_effects = !engine->launch && engine->world->notable_calls != effects;
    Waiting after = waiting_now(engine);

    // The trial's departures are put aside, so that the iterations that the rules see do not
    // count them as threads that have returned.
    States departed = {0};
    States *returns = &engine->run->frame->returns.states;
    for (; returns->count > before.returns; returns->count--)
        PUSH(engine->arena, &departed, returns->items[returns->count - 1]);

    Seen seen = {.last = engine->muted && state_is_live(&loop->trial_end) ? loop->trial_end
                                                                          : loop->entry};
    int64_t peeled = 0;
    if (!engine->muted && has_effects && loop->unrolled < PEELED &&
        engine->loop_depth <= MAX_PEELED_DEPTH && engine->run->steps_left > 0) {
        state_resume(engine, loop->entry);
        // Double buffering first comes back to a buffer in the third iteration.
        for (; peeled < PEELED + engine->world->analysis->models->is_concurrent(engine); peeled++)
            run_seen(engine, loop, &seen, true);
    } else if (!loop->node->body_first && (lockstep || has_effects)) {
        engine->state = loop->entry;
        state_narrow(engine, term_not(engine->terms, loop_peek(engine, loop, NULL)));
        if (state_is_live(&engine->state))
            PUSH(engine->arena, &seen.exits, state_fork(engine));
    }
    if (!engine->muted && (!peeled || state_is_live(&engine->state)))
        run_arbitrary(engine, loop, &seen, peeled, lockstep);

    returns->count = before.returns;
    EACH(state, &departed)
        PUSH(engine->arena, returns, *state);
    waiting_restore(engine, after);
    engine->state = loop->entry;
    loop_advance(engine, loop, total_iterations(engine, loop));
    loop_keep_typical(engine, loop);
    carry_over(engine, loop, &seen, lockstep);
    exclude_departed(engine, loop, before);
    if (!loop->can_leave)
        engine->state.guard = engine->zero;
}

void execute_loop(Engine *engine, const IrNode *node) {
    Loop loop = {.node = node, .exits.cleanups = engine->run->frame->cleanups.count};
    Mark mark = state_mark(engine);
    // A macro's `do { } while (0)` is no loop: not to those who ask, and not in a trial either.
    const IrNode *condition =
        ir_operand(node, 0) ? ir_without_conversions(ir_operand(node, 0)) : NULL;
    bool repeats = !condition || condition->kind != IR_INTEGER || condition->integer;
    engine->loop_depth += repeats;
    size_t orderings = engine->launch ? engine->launch->run->orderings : 0;
    if (engine->script && !engine->muted)
        script_loop(engine, &loop);
    else if (!repeats)
        loop_iterate(engine, &loop);
    else if (!unroll(engine, &loop))
        loop_summarize(engine, &loop);
    if (engine->launch && !engine->script && engine->launch->run->orderings != orderings)
        *loop_orders_threads(engine, node) = true;
    engine->loop_depth -= repeats;
    arrive_at(engine, &loop.exits);
    state_rejoin(engine, mark);
}
