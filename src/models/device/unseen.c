// What device code that cannot be seen may do: inline assembly, a function with no body, and the
// library calls that have no model. Its own accesses go unchecked, which is a gap. If it may also
// make threads wait for each other, it is a handoff, and no race is reported across it.
#include "models/device/calls.h"

#include <string.h>

// Such code may wait for the thread's asynchronous copies too.
static void forget_copies(Engine *engine) {
    engine->launch->run->copy_steps += engine->launch->run->has_copies;
    if (engine->launch->run->has_copies)
        engine_settle_copies(engine);
}

static void add_handoff(Engine *engine, Site site, GapKind gap, const char *name) {
    KernelRun *run = engine->launch->run;
    forget_copies(engine);
    if (engine->muted || !state_is_live(&engine->state))
        return;
    Handoff handoff = {.position = run->accesses.count,
                       .site = site,
                       .gap = gap,
                       .name = name,
                       .in_loop = engine->loop_depth > run->host_loops};
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
        handoff.phases[scope] = engine->state.phases[scope];
    PUSH(engine->arena, &run->handoffs, handoff);
}

static const char *name_of(const Engine *engine, const Call *call) {
    return call->function ? arena_format(engine->arena, "'%s'", call->function->name)
                          : "a function that is chosen at run time";
}

void cut_script(Engine *engine, Site site, const char *name) {
    engine_step(engine, (Step){.kind = STEP_CUT,
                               .site = site,
                               .reason = arena_format(engine->arena, "%s is not modelled", name)});
}

static void hand_off(Engine *engine, const Call *call) {
    engine->launch->run->has_handshake = true;
    add_handoff(engine, call->site, GAP_UNKNOWN, name_of(engine, call));
    engine_new_phase(engine, SCOPE_BLOCK, call);
    add_handoff(engine, call->site, GAP_UNKNOWN, name_of(engine, call));
}

void synchronize_opaquely(Engine *engine, const Call *call) {
    if (!engine->muted)
        record_gap(engine, GAP_UNKNOWN, call->site, NULL,
                   "%s is not modelled, so races across it are not checked", name_of(engine, call));
    cut_script(engine, call->site, name_of(engine, call));
    hand_off(engine, call);
}

void synchronize_by_step(Engine *engine, const Call *call, Step step) {
    step.site = call->site;
    engine_step(engine, step);
    if (engine->script)
        return;
    Handoffs *handoffs = &engine->launch->run->handoffs;
    size_t first = handoffs->count;
    hand_off(engine, call);
    for (; first < handoffs->count; first++) {
        handoffs->items[first].is_scripted = true;
        handoffs->items[first].is_within_block = !engine->launch->run->uses_cluster;
    }
}

void synchronize_through(Engine *engine, const Call *call, Access access) {
    Handoffs *handoffs = &engine->launch->run->handoffs;
    size_t first = handoffs->count;
    synchronize_opaquely(engine, call);
    effect_access(engine, access);
    add_handoff(engine, call->site, GAP_UNKNOWN, name_of(engine, call));
    for (; first < handoffs->count; first++)
        handoffs->items[first].is_within_block = access.atomic_scope != SCOPE_GRID;
}

void device_call_unseen(Engine *engine, const Call *call) {
    engine->launch->run->is_complete = false;
    cut_script(engine, call->site, name_of(engine, call));
    add_handoff(engine, call->site, GAP_NO_BODY, name_of(engine, call));
}

void device_opaque_node(Engine *engine, const IrNode *node) {
    KernelRun *run = engine->launch->run;
    Site site = engine_site(engine, node->location);
    // Code that did not compile may hold a barrier.
    if (!node->text && engine->unit->status != STATUS_ANALYZED) {
        run->is_complete = false;
        cut_script(engine, site, "code that does not compile");
        add_handoff(engine, site, GAP_UNKNOWN, "code that is not understood");
    }
    IrEffects effects = node->effects;
    bool touches_memory = effects & (EFFECT_READS | EFFECT_WRITES | EFFECT_UNKNOWN);
    run->is_complete &= !(effects & (EFFECT_BARRIER | EFFECT_SHARED));
    if (effects & (EFFECT_BARRIER | EFFECT_SHARED | EFFECT_UNKNOWN))
        cut_script(engine, site, "this assembly");
    else if (node->text && strstr(node->text, ".sync"))
        engine_step(engine, (Step){.kind = STEP_WARP, .site = site});
    if (engine->script)
        engine->script->polls += touches_memory && (effects & EFFECT_ORDERS);
    run->has_handshake |= (effects & EFFECT_ORDERS) != 0;
    if (effects & EFFECT_ORDERS)
        forget_copies(engine);
    if (touches_memory && !engine->muted)
        record_gap(engine, GAP_UNKNOWN, site, NULL,
                   "what this assembly reads and writes is not checked");
    // A fence, or a wait for the thread's own copies, involves no other thread by itself.
    if ((effects & (EFFECT_BARRIER | EFFECT_UNKNOWN)) ||
        (touches_memory && (effects & EFFECT_ORDERS)))
        add_handoff(engine, site, GAP_UNKNOWN, "this assembly");
    else if (effects & EFFECT_ORDERS)
        run->has_fence = true;
}
