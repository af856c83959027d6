// Works out how each place that a loop changes moves from one iteration to the next. Places that
// move regularly get a closed form in the number of iterations, and the rest become opaque.
#include "engine/execute/loop.h"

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

void places_add(Engine *engine, Loop *loop, Place place) {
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

// The `n` of `while (power < n) power *= 2`, or NULL.
static Term goal_of(Engine *engine, const Loop *loop, const Place *place) {
    if (!term_is(loop->continues, 1) || loop->node->body_first ||
        loop->passes->kind != TERM_NONPOSITIVE)
        return NULL;
    Term goal = term_subtract(engine->terms, term_offset(engine->terms, place->probe, 1),
                              loop->passes->operands[0]);
    return is_invariant(loop, goal) ? goal : NULL;
}

static Term lost_value(Engine *engine, const Loop *loop, const Place *place, Term count) {
    Symbol lost = {.name = place->name,
                   .depends = DEPENDS_OPAQUE,
                   .range = place->probe->range,
                   .role = engine->launch ? SYMBOL_PLAIN : role_of(loop, place),
                   .is_lost = true};
    if (lost.role == SYMBOL_POWER && !count) {
        lost.first = place->initial.term;
        lost.goal = goal_of(engine, loop, place);
    }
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

void places_probe(Engine *engine, Loop *loop) {
    restart(engine, loop);
    EACH(place, &loop->places)
        place_set(engine, place, value_with(engine, loop, place, place->probe));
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

void places_find_uniform(Loop *loop) {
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

bool places_classify(Engine *engine, Loop *loop) {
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
    return learnt;
}
