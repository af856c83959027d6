// Summarises a loop. A trial runs its body once, muted, with an opaque number in every place that
// it is known to change; that shows more such places, and how each moves. Places that move
// regularly get a closed form in the number of iterations, and the rest become opaque.
#include "engine/execute/loop.h"

typedef struct {
    Arena *arena;
    AssignedList list;
    Map positions;
} Scan;

static void note_impure(const IrNode *node, void *context) {
    *(bool *)context |= node->kind == IR_CALL || node->kind == IR_STORE ||
                        node->kind == IR_UPDATE || node->kind >= IR_LAUNCH;
}

static bool reads_variable(const IrNode *node, const IrVariable *variable) {
    node = ir_without_conversions(node);
    return node->kind == IR_LOAD && node->operands.items[0]->kind == IR_VARIABLE &&
           node->operands.items[0]->variable == variable;
}

static Assigned assignment_of(const IrNode *node, const IrVariable *variable) {
    const IrNode *sum =
        node->kind == IR_STORE ? ir_without_conversions(node->operands.items[0]) : node;
    const IrNode *stride = node->kind == IR_UPDATE ? node->operands.items[0] : NULL;
    if (sum->kind == IR_BINARY && reads_variable(sum->operands.items[0], variable))
        stride = sum->operands.items[1];
    bool is_impure = false;
    ir_walk(stride, note_impure, &is_impure);
    return (Assigned){variable, is_impure || sum->operation > OP_SUBTRACT ? NULL : stride,
                      sum->operation == OP_SUBTRACT};
}

static void note_assignment(const IrNode *node, void *context) {
    Scan *scan = context;
    const IrNode *address =
        node->kind == IR_STORE || node->kind == IR_UPDATE ? ir_operand(node, 1) : NULL;
    if (!address || address->kind != IR_VARIABLE || !variable_is_register(address->variable))
        return;
    const size_t *position = map_get_pointer(&scan->positions, address->variable);
    if (position) {
        scan->list.items[*position].stride = NULL;
        return;
    }
    map_put_pointer(scan->arena, &scan->positions, address->variable,
                    arena_copy(scan->arena, &scan->list.count, sizeof(size_t)));
    PUSH(scan->arena, &scan->list, assignment_of(node, address->variable));
}

const AssignedList *assigned_in(Engine *engine, const IrNode *node) {
    const AssignedList *list = map_get_pointer(&engine->world->analysis->loops, node);
    if (!list) {
        Scan scan = {.arena = engine->unit->arena};
        ir_walk(node, note_assignment, &scan);
        list = arena_copy(scan.arena, &scan.list, sizeof scan.list);
        map_put_pointer(scan.arena, &engine->world->analysis->loops, node, list);
    }
    return list;
}

static void forget_scalar_in_memory(const IrNode *node, void *context) {
    Engine *engine = context;
    const IrVariable *variable = node->kind == IR_VARIABLE ? node->variable : NULL;
    if (variable && variable->space == SPACE_STACK && variable->address_taken &&
        !variable->is_const && ir_is_scalar(variable->type))
        memory_forget(engine, slot_get(engine, variable_slot(engine, variable)).term, NULL);
}

void forget_assigned(Engine *engine, const IrNode *node) {
    ir_walk(node, forget_scalar_in_memory, engine);
    const AssignedList *list = assigned_in(engine, node);
    EACH(assigned, list)
        slot_set(engine, variable_slot(engine, assigned->variable), (Value){0});
}

static Term address_of(Engine *engine, const Place *place) {
    return term_offset(engine->terms, place->region->base, place->offset);
}

static Value place_get(Engine *engine, const Place *place) {
    return place->region ? memory_read(engine, address_of(engine, place), place->type)
                         : slot_get(engine, place->slot);
}

// A pointer keeps its origin, which says where it came from and not what it is now.
static void place_set(Engine *engine, const Place *place, Term term) {
    bool keeps_origin = place->type->kind == TYPE_POINTER || term == place->initial.term;
    Value value = {term, keeps_origin ? place->initial.origin : NULL};
    if (place->region)
        memory_write(engine, address_of(engine, place), place->type, value);
    else
        slot_set(engine, place->slot, value);
}

static void add_place(Engine *engine, Loop *loop, Place place) {
    place.initial = place_get(engine, &place);
    if (!place.initial.term)
        return;
    place.initial.term = state_simplify(engine, place.initial.term);
    place.aliases = engine->zero;
    bool is_pointer = place.type->kind == TYPE_POINTER;
    place.probe =
        term_unknown(engine, is_pointer ? ANY_INTEGER : type_range(place.type), place.name);
    if (is_pointer && (place.initial.term == engine->unset || term_is_constant(place.initial.term)))
        place.form = FORM_UNKNOWN;
    PUSH(engine->arena, &loop->places, place);
}

static const Place *place_of_probe(const Loop *loop, Term probe) {
    EACH(place, &loop->places)
        if (place->probe == probe)
            return place;
    return NULL;
}

// Whether a term is made of the place itself and of numbers that the loop reads, by sums, products
// and choices alone, with no constant or test that could round or clamp it.
static bool is_tally(const Loop *loop, const Place *place, Term term) {
    if (term->symbol)
        return term == place->probe ||
               (term_multiple_of(term) == 1 && !term_is_lost_except(term, SYMBOL_TALLY) &&
                !place_of_probe(loop, term));
    bool is_choice = term->kind == TERM_CHOICE;
    bool is_plain = (term->kind == TERM_SUM && !term->value) || term->kind == TERM_PRODUCT ||
                    (is_choice && !term_contains(term->operands[0], term->operands[1]) &&
                     !term_contains(term->operands[0], term->operands[2]));
    for (size_t index = is_choice; is_plain && index < term->count; index++)
        is_plain = (term->kind != TERM_SUM || term->coefficients[index] == 1) &&
                   is_tally(loop, place, term->operands[index]);
    return is_plain;
}

// What can still be said of a number that a host loop loses. A choice may start from any default.
static SymbolRole role_of(const Loop *loop, const Place *place) {
    Term first = place->initial.term;
    if (place->form == FORM_DOUBLING && term_is(place->step, 1) && term_is_constant(first) &&
        first->value > 0 && first->value <= WARP_SIZE && !(first->value & (first->value - 1)))
        return SYMBOL_POWER;
    bool starts_plain =
        term_is(first, 0) || term_is(first, 1) || (place->next && place->next->kind == TERM_CHOICE);
    return place->form == FORM_LOST && place->next && starts_plain &&
                   is_tally(loop, place, place->next)
               ? SYMBOL_TALLY
               : SYMBOL_PLAIN;
}

static Term lost_value(Engine *engine, const Loop *loop, const Place *place, Term count) {
    Symbol lost = {.name = place->name,
                   .depends = DEPENDS_OPAQUE,
                   .range = place->probe->range,
                   .role = engine->launch ? SYMBOL_PLAIN : role_of(loop, place),
                   .is_lost = true};
    // Threads that agree on a place at the start agree on it at each iteration.
    bool is_shared = engine->launch && place->is_uniform && count;
    if (engine->launch)
        lost.depends |= DEPENDS_PER_BLOCK | (is_shared ? 0 : DEPENDS_PER_THREAD);
    Term symbol = term_symbol(engine->terms, lost);
    return is_shared ? term_apply(engine->terms, symbol, &count, 1) : symbol;
}

static Term is_odd(Terms *terms, Term count) {
    return term_truth(terms, term_remainder(terms, count, term_constant(terms, 2)));
}

// The part of a place's value that its probe stands for, in closed form; or NULL.
static Term closed_form(Engine *engine, const Place *place, Term count) {
    Terms *terms = engine->terms;
    if (place->form > FORM_ALTERNATING || !place->step)
        return NULL;
    if (place->form == FORM_ALTERNATING)
        return term_choice(terms, is_odd(terms, count), place->step, place->initial.term);
    Term distance = term_multiply(terms, place->step, count);
    if (place->type->kind == TYPE_POINTER)
        return distance;
    if (place->form == FORM_AFFINE)
        return term_add(terms, place->initial.term, distance);
    return term_bitwise(terms, place->form == FORM_DOUBLING ? TERM_SHIFT_LEFT : TERM_SHIFT_RIGHT,
                        place->initial.term, distance);
}

static Term value_with(Engine *engine, const Loop *loop, const Place *place, Term part) {
    if (place->form == FORM_UNKNOWN)
        return pointer_lost(engine, term_unknown(engine, ANY_INTEGER, NULL), place->aliases,
                            place->type);
    if (place->form == FORM_EXCHANGED)
        return term_choice(engine->terms, loop->exchanged, place->step, place->initial.term);
    return term_limited(engine, place->type->kind == TYPE_POINTER
                                    ? term_add(engine->terms, place->initial.term, part)
                                    : part);
}

static bool is_unchanged(const Place *place) {
    return place->form == FORM_AFFINE && term_is(place->step, 0);
}

static void restart(Engine *engine, const Loop *loop) {
    state_resume(engine, loop->entry);
    EACH(change, &loop->changes.list)
        memory_apply(engine, *change);
}

void loop_advance(Engine *engine, Loop *loop, Term count) {
    restart(engine, loop);
    EACH(place, &loop->places) {
        Term part = is_unchanged(place) ? closed_form(engine, place, engine->zero)
                    : count             ? closed_form(engine, place, count)
                                        : NULL;
        if (!part)
            part = lost_value(engine, loop, place, count);
        Term value = value_with(engine, loop, place, part);
        // Threads that are at the same iteration agree on which buffer is which.
        if (place->form == FORM_EXCHANGED && engine->launch && count)
            value = term_choice(engine->terms, is_odd(engine->terms, count), place->step,
                                place->initial.term);
        place_set(engine, place, value);
    }
}

// Whether a term has the same value in every iteration: nothing in it was made during the loop.
static bool is_invariant(const Loop *loop, Term term) {
    if (term->id < loop->first_term)
        return true;
    if (term->kind == TERM_SYMBOL)
        return term->symbol->region && term->symbol->region->is_preset &&
               term->symbol->region->kind != REGION_UNKNOWN;
    for (size_t index = 0; index < term->count; index++)
        if (!is_invariant(loop, term->operands[index]))
            return false;
    return true;
}

typedef struct {
    Engine *engine;
    const Loop *loop;
    Term count;
    bool is_lost;
} Closing;

static Term close_probe(Term term, void *context) {
    Closing *closing = context;
    if (term->id < closing->loop->first_term)
        return term;
    if (term->kind != TERM_SYMBOL)
        return NULL;
    const Place *place = place_of_probe(closing->loop, term);
    Term closed = place ? closed_form(closing->engine, place, closing->count) : NULL;
    closing->is_lost |= !closed && (place || !(term->depends & DEPENDS_LOADED));
    return closed ? closed : term;
}

Term loop_condition_at(Engine *engine, const Loop *loop, Term condition, Term count) {
    Closing closing = {engine, loop, count, false};
    Term closed = term_rewrite(engine->terms, condition, close_probe, &closing);
    return closing.is_lost ? NULL : closed;
}

bool loop_is_uniform(const Loop *loop, Term term) {
    if (!(term->depends & (DEPENDS_THREAD | DEPENDS_PER_THREAD)))
        return true;
    if (term->symbol && (term->symbol->depends & (DEPENDS_THREAD | DEPENDS_PER_THREAD))) {
        const Place *place = place_of_probe(loop, term);
        return place && place->is_uniform;
    }
    for (size_t index = 0; index < term->count; index++)
        if (!loop_is_uniform(loop, term->operands[index]))
            return false;
    return true;
}

static void find_uniform_places(Loop *loop) {
    EACH(place, &loop->places)
        place->is_uniform = place->next && loop_is_uniform(loop, place->initial.term);
    for (bool changed = true; changed;) {
        changed = false;
        EACH(place, &loop->places) {
            if (place->is_uniform && !loop_is_uniform(loop, place->next)) {
                place->is_uniform = false;
                changed = true;
            }
        }
    }
}

static bool set_shift(Engine *engine, Place *place, Form form, int64_t factor) {
    if (factor < 2 || (factor & (factor - 1)))
        return false;
    place->form = form;
    place->step = term_constant(engine->terms, __builtin_ctzll((uint64_t)factor));
    return true;
}

// `side = 1 - side` and `side ^= 1` come back to the first value after two iterations.
static bool set_alternating(Engine *engine, const Loop *loop, Place *place) {
    Term first = place->initial.term;
    Term second = term_substitute(engine->terms, place->next, place->probe, first);
    place->form = FORM_ALTERNATING;
    place->step = second;
    return place->type->kind != TYPE_FLOAT && second != first && is_invariant(loop, second) &&
           term_substitute(engine->terms, place->next, place->probe, second) == first;
}

static void classify_number(Engine *engine, const Loop *loop, Place *place) {
    Term next = place->next->kind == TERM_WRAP ? place->next->operands[0] : place->next;
    place->form = FORM_AFFINE;
    place->step = term_subtract(engine->terms, next, place->probe);
    bool may_wrap = next != place->next;
    if (term_is(place->step, 0) ||
        (place->type->kind == TYPE_INTEGER && !may_wrap && is_invariant(loop, place->step)))
        return;
    int64_t factor = term_coefficient(next, place->probe);
    if (!may_wrap && next == term_scale(engine->terms, place->probe, factor) &&
        set_shift(engine, place, FORM_DOUBLING, factor))
        return;
    if ((next->kind == TERM_DIVIDE || next->kind == TERM_SHIFT_RIGHT) &&
        next->operands[0] == place->probe && term_is_constant(next->operands[1])) {
        int64_t amount = next->operands[1]->value;
        if (set_shift(engine, place, FORM_HALVING,
                      next->kind == TERM_DIVIDE ? amount : (int64_t)1 << (amount & 31)))
            return;
    }
    if (!set_alternating(engine, loop, place)) {
        place->form = FORM_LOST;
        place->step = NULL;
    }
}

static Term drop_probe(Term term, void *context) {
    const Closing *closing = context;
    const Place *place = term->kind == TERM_SYMBOL ? place_of_probe(closing->loop, term) : NULL;
    return place && place->type->kind == TYPE_POINTER ? closing->engine->zero : NULL;
}

// A sum is only a way to mention several regions in one term.
static void add_alias(Engine *engine, Place *place, Term pointer) {
    memory_escape(engine, pointer);
    if (pointer->weight >= MAX_ALIAS_WEIGHT && engine->launch)
        return;
    if (pointer->weight >= MAX_ALIAS_WEIGHT)
        pointer = pointer_lost(engine, pointer, pointer, NULL);
    place->aliases = term_add(engine->terms, place->aliases, pointer);
}

static void lose_pointer(Engine *engine, Place *place) {
    add_alias(engine, place, place->initial.term);
    if (place->step)
        add_alias(engine, place, place->step);
    place->form = FORM_UNKNOWN;
    place->step = NULL;
}

// Returns whether the pointer may now be somewhere that no trial has had it.
static bool classify_pointer(Engine *engine, Loop *loop, Place *place) {
    Terms *terms = engine->terms;
    if (place->form == FORM_UNKNOWN)
        return false;
    if (place->form == FORM_EXCHANGED) {
        if (place->next == term_choice(terms, loop->exchanged, place->initial.term, place->step))
            return false;
        lose_pointer(engine, place);
        return true;
    }
    Term moved = term_subtract(terms, place->next, place->initial.term);
    if (!(moved->depends & DEPENDS_ADDRESS)) {
        Term step = term_subtract(terms, moved, place->probe);
        place->step = is_invariant(loop, step) ? step : NULL;
        place->form = place->step ? FORM_AFFINE : FORM_LOST;
        return false;
    }
    place->step =
        term_rewrite(terms, place->next, drop_probe, &(Closing){engine, loop, NULL, false});
    place->form = FORM_EXCHANGED;
    if (!is_invariant(loop, place->step))
        lose_pointer(engine, place);
    return true;
}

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
        add_place(engine, loop,
                  (Place){.region = change.region,
                          .offset = change.footprint.bytes.low,
                          .type = change.type});
        return true;
    }
    PUSH(engine->arena, &loop->changes.list, change);
    return !change.is_release &&
           contents_knows(contents_in(engine, &loop->trial_start, region), change.footprint);
}

// A place that changes only on the way out still has no closed form after the loop.
static void note_leaving_values(Engine *engine, Loop *loop) {
    for (size_t index = loop->refused; index < loop->exits.states.count; index++) {
        engine->state = loop->exits.states.items[index];
        EACH(place, &loop->places) {
            Term left = place_get(engine, place).term;
            if (!left)
                continue;
            if (place->form == FORM_UNKNOWN)
                add_alias(engine, place, left);
            if (!is_unchanged(place) || left == value_with(engine, loop, place, place->probe))
                continue;
            place->form = FORM_LOST;
            place->step = place->next = NULL;
            if (place->type->kind != TYPE_POINTER)
                continue;
            lose_pointer(engine, place);
            add_alias(engine, place, left);
        }
    }
}

// Returns whether another trial could show more.
static bool run_trial(Engine *engine, Loop *loop) {
    Changes *outer = engine->run->changes;
    Changes seen = {0};
    engine->run->changes = NULL;
    restart(engine, loop);
    EACH(place, &loop->places)
        place_set(engine, place, value_with(engine, loop, place, place->probe));
    loop->trial_start = state_fork(engine);
    engine->run->changes = &seen;
    loop_iterate(engine, loop);
    engine->run->changes = outer;
    loop->trial_end = state_fork(engine);
    loop->trial_changes = seen;

    bool learnt = false;
    bool goes_round = state_is_live(&engine->state);
    EACH(place, &loop->places) {
        place->next = goes_round ? place_get(engine, place).term : NULL;
        if (!place->next)
            place->next = value_with(engine, loop, place, place->probe);
        if (place->type->kind != TYPE_POINTER)
            classify_number(engine, loop, place);
        else
            learnt |= classify_pointer(engine, loop, place);
        if (place->form != FORM_UNKNOWN)
            continue;
        // Other places may have taken on a space that this one turns out not to keep.
        bool had_source = common_source(engine, place->aliases);
        add_alias(engine, place, place->next);
        learnt |= had_source && !common_source(engine, place->aliases);
    }
    note_leaving_values(engine, loop);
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
        add_place(engine, loop,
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
    find_uniform_places(loop);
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
