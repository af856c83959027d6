// Runs the accesses and the loops of a kernel for its script (engine/script.h). The thread stays
// symbolic, and a loop is unrolled for as long as that shows something new.
#include "engine/execute/loop.h"
#include "engine/execute/script_sizes.h"

#include <sys/param.h>

void script_access(Engine *engine, Access access) {
    engine->script->polls += access.is_volatile || access.is_atomic;
    if ((access.kind & ACCESS_READ) &&
        map_get_pointer(&engine->script->results, access.pointer.term))
        engine_step(
            engine,
            (Step){.kind = STEP_USE_RESULT, .site = access.site, .address = access.pointer.term});
    if (!(access.pointer.term->depends & DEPENDS_ADDRESS) || !mentions_shared(access.pointer.term))
        return;
    access.launch = engine->launch;
    access.indexings = engine->run->indexings;
    access.target.region = pointer_region(engine, access.pointer.term, &access.target.offset);
    access.call = access.call ? arena_copy(engine->arena, access.call, sizeof(Call)) : NULL;
    engine_step(engine, (Step){.kind = STEP_ACCESS,
                               .site = access.site,
                               .address = access.pointer.term,
                               .amount = access.bytes.term,
                               .queue = access.is_asynchronous ? QUEUE_COPIES : QUEUE_NONE,
                               .access_kind = access.kind,
                               .access = arena_copy(engine->arena, &access, sizeof access)});
}

bool *loop_orders_threads(const Engine *engine, const IrNode *loop) {
    return engine_attachment(engine, loop, sizeof(bool));
}

// A ring must go round twice to show a wrong parity, and once to show a missing wait. Gives the
// rounds to follow, which are no more than that if the loop is too long to finish anyway.
static int choose_rounds(Engine *engine, Loop *loop) {
    Term count = term_symbol(engine->terms, (Symbol){.depends = DEPENDS_ITERATION | DEPENDS_LOOSE,
                                                     .range = {0, INT32_MAX}});
    Term condition = loop_peek(engine, loop, count);
    Script *script = engine->script;
    int rounds = script->has_exact_sync ? 2 * SCRIPTED_ROUNDS : SCRIPTED_ROUNDS;
    bool is_counted = term_contains(condition, count);
    if (is_counted)
        choose_sizes(engine, script, condition, condition, engine->state.facts, count, rounds);
    if (term_is_lost(sampled_value(engine, condition))) {
        script->needs_sizes |= !script->has_sizes && !script->is_unfinished;
        if (is_counted || script->needs_sizes)
            return 0;
    }
    if (!is_counted)
        return script->has_sizes && !script->has_exact_sync ? SCRIPTED_OPEN_ROUNDS
                                                            : MAX_SCRIPTED_ROUNDS;
    int passed = rounds_passed(engine, script, condition, count, MAX_SCRIPTED_ROUNDS);
    script->most_rounds = MAX(script->most_rounds, 1 + passed);
    return passed < MAX_SCRIPTED_ROUNDS ? MAX_SCRIPTED_ROUNDS : rounds + PEELED;
}

static void cut(Engine *engine, const Loop *loop, const char *reason) {
    engine_step(engine, (Step){.kind = STEP_CUT,
                               .site = engine_site(engine, loop->node->location),
                               .reason = reason});
    engine->state.guard = engine->zero;
    engine->script->is_unfinished = true;
}

static void summarize_quietly(Engine *engine, Loop *loop) {
    engine->muted++;
    loop_summarize(engine, loop);
    engine->muted--;
}

// The rest of a loop that orders nothing only has to leave the right state behind.
static void skip_rest(Engine *engine, Loop *loop, const Script *before) {
    Script *script = engine->script;
    Site site = engine_site(engine, loop->node->location);
    size_t orderings = engine->launch->run->orderings, accesses = script->accesses;
    Term guard = engine->state.guard;
    summarize_quietly(engine, loop);
    if (script->accesses != accesses && !script->skipped)
        script->skipped = arena_copy(engine->arena, &site, sizeof site);
    if (engine->launch->run->orderings != orderings || script->polls != before->polls) {
        engine->state.guard = guard;
        cut(engine, loop, "this loop may wait for other threads");
    } else if (script->steps.count != before->steps.count) {
        engine_step(engine, (Step){.kind = STEP_WARP, .site = site});
    }
}

// Whether all threads that enter a loop meet in it, at no barrier but the block's own.
static bool can_leap(const Engine *engine, const Script *before, Term guard) {
    const Script *script = engine->script;
    for (size_t index = before->steps.count; index < script->steps.count; index++)
        if (is_plain_block_step(&script->steps.items[index]))
            return !script->has_exact_sync && !script->needs_sizes && engine->run->steps_left > 0 &&
                   !(term_other_conjuncts(engine->terms, engine->state.guard, guard)->depends &
                     (DEPENDS_THREAD | DEPENDS_PER_THREAD));
    return false;
}

// Such barriers have no phases to lose count of. So the script can go on after the loop, with all
// that the iterations so far have begun taken to be over.
static void leap_over_rest(Engine *engine, Loop *loop) {
    Site site = engine_site(engine, loop->node->location);
    Step step = {.kind = STEP_COMMIT, .site = site, .queue = QUEUE_COPIES, .amount = engine->zero};
    engine_step(engine, step);
    step.kind = STEP_WAIT_GROUPS;
    engine_step(engine, step);
    engine_barrier(engine, SCOPE_BLOCK, &(Call){.site = site});
    if (!engine->script->leap_term) {
        engine->script->leap_term = term_unknown(engine, ANY_INTEGER, NULL)->id;
        engine->script->leap_step = engine->script->steps.count;
    }
    summarize_quietly(engine, loop);
    engine->script->is_unfinished = true;
    if (!engine->script->skipped)
        engine->script->skipped = arena_copy(engine->arena, &site, sizeof site);
}

void script_loop(Engine *engine, Loop *loop) {
    const Script before = *engine->script;
    size_t orderings = engine->launch->run->orderings;
    int64_t steps = engine->run->steps_left;
    Term guard = engine->state.guard;
    int most = *loop_orders_threads(engine, loop->node) ? choose_rounds(engine, loop)
                                                        : MAX_SCRIPTED_ROUNDS;
    for (; state_is_live(&engine->state); loop->unrolled++) {
        bool orders =
            engine->launch->run->orderings != orderings || *loop_orders_threads(engine, loop->node);
        int64_t allowed = orders                                        ? SCRIPTED_LOOP_STEPS
                          : engine->script->accesses != before.accesses ? MAX_UNROLLED_STEPS
                                                                        : QUIET_LOOP_STEPS;
        bool is_open = loop->unrolled >= (orders ? 2 * SCRIPTED_ROUNDS : PEELED) &&
                       (term_other_conjuncts(engine->terms, engine->state.guard, guard)->depends &
                        DEPENDS_OPAQUE);
        bool is_spent = steps - engine->run->steps_left > allowed || engine->run->steps_left <= 0 ||
                        loop->unrolled >= most;
        if (!(is_open || is_spent) ||
            (!loop->node->body_first &&
             state_decide(engine, loop_peek(engine, loop, NULL)) == NEVER &&
             loop->unrolled <= MAX_SCRIPTED_ROUNDS))
            loop_iterate(engine, loop);
        else if (orders && can_leap(engine, &before, guard))
            return leap_over_rest(engine, loop);
        else if (orders)
            cut(engine, loop, "only the first iterations of this loop are followed");
        else
            return skip_rest(engine, loop, &before);
    }
}
