// Finds what a loop changes. A trial runs its body once, muted, with an opaque number in every
// place that it is known to change; that shows more such places, and how each moves (induction.c).
#include "engine/execute/loop.h"

static bool add_change(Engine *engine, Loop *loop, Change change) {
    const Region *region = change.region;
    if (region->id >= loop->first_region && !region->is_preset)
        return false;
    const int64_t key[] = {region->id,
                           change.footprint.bytes.low,
                           change.footprint.bytes.high,
                           change.footprint.stride,
                           change.footprint.residue,
                           change.is_release + (2 * !change.type)};
    if (map_get(&loop->known_changes, key, sizeof key))
        return false;
    map_put(engine->arena, &loop->known_changes, key, sizeof key, loop);
    if (change.type && change.type->kind != TYPE_FLOAT && loop->places.count < MAX_PLACES) {
        places_add(engine, loop,
                   (Place){.region = change.region,
                           .offset = change.footprint.bytes.low,
                           .type = change.type});
        return true;
    }
    PUSH(engine->arena, &loop->changes.list, change);
    return !change.is_release &&
           contents_knows(contents_in(engine, &loop->trial_start, region), change.footprint);
}

// Returns whether another trial could show more.
static bool run_trial(Engine *engine, Loop *loop) {
    Changes *outer = engine->run->changes;
    Changes seen = {0};
    engine->run->changes = NULL;
    places_probe(engine, loop);
    loop->trial_start = state_fork(engine);
    engine->run->changes = &seen;
    loop_iterate(engine, loop);
    engine->run->changes = outer;
    loop->trial_end = state_fork(engine);
    loop->trial_changes = seen;

    bool learnt = places_classify(engine, loop);
    engine->state = loop->entry;
    EACH(change, &seen.list)
        learnt |= add_change(engine, loop, *change);
    return learnt;
}

// What a loop changed when it was last studied.
typedef struct {
    Changes changes;
    uint32_t study; // the number of the unmuted study that this was part of
} Studied;

static bool is_own_real(const Change *change) {
    const IrType *type = change->type ? change->type : change->region->element;
    return change->region->space == SPACE_LOCAL && type && type->kind == TYPE_FLOAT;
}

// The region of a variable of the running function, if that is alive and lies in memory.
static const Region *region_now(Engine *engine, const IrVariable *variable) {
    const IrFunction *function = engine->run->frame->function;
    if (!variable || !function || variable->space != SPACE_STACK ||
        variable_is_register(variable) || (size_t)variable->slot >= function->locals.count ||
        function->locals.items[variable->slot] != variable)
        return NULL;
    Term base = slot_get(engine, variable_slot(engine, variable)).term;
    return base && base->kind == TERM_SYMBOL ? base->symbol->region : NULL;
}

// A counter that is passed by reference lies in memory, and would take a trial to find.
static void add_counter(Engine *engine, Loop *loop) {
    const IrNode *step = ir_operand(loop->node, 2);
    const IrNode *address = step && step->kind == IR_UPDATE ? step->operands.items[1] : NULL;
    const IrVariable *counter = address && address->kind == IR_VARIABLE ? address->variable : NULL;
    const Region *region = region_now(engine, counter);
    if (region && counter->type->kind == TYPE_INTEGER)
        add_change(engine, loop,
                   (Change){region, {.bytes = {0, counter->type->size - 1}}, counter->type, false});
}

// An inner loop is studied again in each trial of the loops around it. Starting from what it
// changed the last time keeps that from multiplying at every level. The iterations that the rules
// see may change less, so they take over only a thread's floating-point numbers, which would cost
// most kernels a second trial and rarely steer them.
static Changes *recall_changes(Engine *engine, Loop *loop) {
    World *world = engine->world;
    world->studies += !engine->muted;
    Studied *earlier = map_get_pointer(&world->studied_loops, loop->node);
    if (!earlier) {
        earlier = NEW(engine->arena, Studied);
        map_put_pointer(engine->arena, &world->studied_loops, loop->node, earlier);
    }
    loop->trial_start = loop->entry;
    add_counter(engine, loop);
    EACH(known, &earlier->changes.list) {
        Change change = *known;
        if (!change.region->is_preset && !slots_get(loop->entry.memory, change.region->id))
            change.region = region_now(engine, change.region->variable);
        if (change.region && (earlier->study == world->studies || is_own_real(&change)))
            add_change(engine, loop, change);
    }
    earlier->study = engine->muted ? world->studies : UINT32_MAX;
    return &earlier->changes;
}

static void remember_changes(Engine *engine, const Loop *loop, Changes *changes) {
    changes->list.count = 0;
    EACH(change, &loop->changes.list)
        PUSH(engine->arena, &changes->list, *change);
    EACH(place, &loop->places) {
        Footprint footprint = {.bytes = {place->offset, place->offset + place->type->size - 1}};
        if (place->region)
            PUSH(engine->arena, &changes->list,
                 (Change){place->region, footprint, place->type, false});
    }
}

// The trials ended while they still showed new changes, so each region that the loop changes may
// change anywhere.
static void forget_changed_regions(Engine *engine, Loop *loop) {
    Changes changes = {0};
    remember_changes(engine, loop, &changes);
    EACH(change, &changes.list)
        if (!change->is_release)
            PUSH(engine->arena, &loop->changes.list,
                 (Change){change->region, footprint_of(engine, engine->zero, NULL), NULL, false});
    if (engine->launch)
        record_gap(engine, GAP_PRECISION, engine_site(engine, loop->node->location), NULL,
                   "what this loop changes is known only roughly");
}

void loop_study(Engine *engine, Loop *loop) {
    Terms *terms = engine->terms;
    loop->entry = state_fork(engine);
    loop->first_region = (uint32_t)engine->world->regions.count;
    loop->exchanged = term_truth(terms, term_unknown(engine, (Range){0, 1}, NULL));
    loop->first_term = loop->exchanged->id + 1;
    const AssignedList *list = assigned_in(engine, loop->node);
    EACH(assigned, list)
        places_add(engine, loop,
                   (Place){.slot = variable_slot(engine, assigned->variable),
                           .type = assigned->variable->type,
                           .name = assigned->variable->name});

    Changes *earlier = recall_changes(engine, loop);
    Waiting waiting = waiting_now(engine);
    size_t exits = loop->exits.states.count;
    engine->muted++;
    for (int trial = 1;; trial++) {
        bool learnt = run_trial(engine, loop);
        loop->can_leave = loop->exits.states.count > exits;
        engine->run->frame->waiting -= loop->exits.states.count - exits;
        loop->exits.states.count = exits;
        if (!learnt)
            break;
        if (trial == MAX_TRIALS ||
            engine->run->steps_left <= (engine->launch ? -OVERDRAFT_STEPS : 0)) {
            forget_changed_regions(engine, loop);
            break;
        }
        waiting_restore(engine, waiting);
    }
    engine->muted--;
    remember_changes(engine, loop, earlier);
    loop->passes = term_other_conjuncts(terms, loop->head, loop->entry.guard);
    loop->continues = term_other_conjuncts(terms, loop->trial_end.guard, loop->head);
    places_find_uniform(loop);
}

void loop_keep_typical(Engine *engine, const Loop *loop) {
    if (!state_is_live(&loop->trial_end) || engine->launch)
        return;
    EACH(change, &loop->changes.list) {
        memory_keep_typical(engine, change->region, &loop->entry, &loop->trial_end,
                            loop->first_region);
        memory_keep_filling(engine, change->region, &loop->entry, &loop->trial_end,
                            &loop->trial_changes, loop->first_term);
    }
}

static void forget_older(Engine *engine, const Changes *changes, size_t first_new_region) {
    EACH(change, &changes->list)
        if (change->region->id < first_new_region || change->region->is_preset)
            memory_apply(engine, *change);
}

void engine_repeat(Engine *engine, void (*step)(Engine *, void *), void *context) {
    size_t first_new_region = engine->regions->count;
    Changes *outer = engine->run->changes;
    Changes changes = {0};
    State before = state_fork(engine);
    engine->run->changes = &changes;
    engine->muted++;
    step(engine, context);
    engine->muted--;
    engine->run->changes = outer;
    engine->state = before;
    forget_older(engine, &changes, first_new_region);
    step(engine, context);
    State after = state_fork(engine);
    forget_older(engine, &changes, first_new_region);
    EACH(change, &changes.list)
        if (change->region->id < first_new_region && !engine->launch)
            memory_keep_typical(engine, change->region, &before, &after, first_new_region);
}
