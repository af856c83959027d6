// Forks and merges the state. Both sides of a branch start from a copy, which costs nothing because
// the parts of a state are shared until written. At the join, each variable or cell that differs
// becomes a choice on the branch's condition. The guard says which branches lead to the current
// point. The facts say what assertions and early exits have established on the way.
#include "engine/memory/contents.h"

State state_fork(Engine *engine) {
    engine->world->epoch++;
    return engine->state;
}

void state_resume(Engine *engine, State state) {
    engine->state = state;
    engine->world->epoch++;
}

Value slot_get(const Engine *engine, uint32_t slot) {
    const Value *value = slots_get(engine->state.variables, slot);
    return value ? *value : (Value){0};
}

void slot_set(Engine *engine, uint32_t slot, Value value) {
    slots_set(engine->arena, &engine->state.variables, engine->world->epoch, slot,
              value.term ? arena_copy(engine->arena, &value, sizeof value) : NULL);
}

typedef struct {
    Engine *engine;
    Term selector;
    Slots result;
} Merge;

static void keep(Merge *merge, uint32_t index, const void *value) {
    slots_set(merge->engine->arena, &merge->result, merge->engine->world->epoch, index, value);
}

static Slots merge_slots(Engine *engine, Term selector, Slots left, Slots right,
                         SlotVisitor *visit) {
    Merge merge = {engine, selector, left};
    engine->world->epoch++;
    slots_compare(left, right, visit, &merge);
    return merge.result;
}

static void merge_variable(uint32_t slot, const void *left, const void *right, void *context) {
    Merge *merge = context;
    if (slot >= merge->engine->run->frame->end || !right)
        return;
    Value value = left ? value_choice(merge->engine, merge->selector, *(const Value *)left,
                                      *(const Value *)right)
                       : *(const Value *)right;
    keep(merge, slot, arena_copy(merge->engine->arena, &value, sizeof value));
}

// A region that one path made has no contents on the other, where nothing can point to it.
static void merge_region(uint32_t id, const void *left, const void *right, void *context) {
    Merge *merge = context;
    Engine *engine = merge->engine;
    const Region *region = engine->world->regions.items[id];
    if (region->is_preset || (left && right)) {
        const Contents *initial = left && right ? NULL : contents_in(engine, &(State){0}, region);
        keep(merge, id,
             contents_merge(engine, merge->selector, left ? left : initial,
                            right ? right : initial));
    } else if (right) {
        keep(merge, id, right);
    }
}

static void merge_track(uint32_t slot, const void *left, const void *right, void *context) {
    Merge *merge = context;
    const Track *track = merge->engine->world->tracks.items[slot];
    keep(merge, slot, track->merge(merge->engine, merge->selector, left, right));
}

Slots tracks_merge(Engine *engine, Term selector, Slots left, Slots right) {
    return merge_slots(engine, selector, left, right, merge_track);
}

// The lightest condition that tells the two apart.
static Term selector_of(Engine *engine, Term left, Term right) {
    Term only_left = term_other_conjuncts(engine->terms, left, right);
    Term only_right = term_other_conjuncts(engine->terms, right, left);
    if (term_is_constant(only_left) ||
        (!term_is_constant(only_right) && only_right->weight < only_left->weight))
        return term_not(engine->terms, only_right);
    return only_left;
}

static Term limited_guard(Engine *engine, Term left, Term right) {
    Terms *terms = engine->terms;
    Term shared = term_shared_conjuncts(terms, left, right);
    Term either = term_or(terms, term_other_conjuncts(terms, left, shared),
                          term_other_conjuncts(terms, right, shared));
    return term_and(terms, shared, term_limited(engine, either));
}

// A symbol has a name once a variable has held it. Otherwise nothing is likely to use it again.
static bool mentions_variable(Term term) {
    for (size_t index = 0; index < term->count; index++)
        if (mentions_variable(term->operands[index]))
            return true;
    return term->kind == TERM_SYMBOL && term->symbol->name;
}

// What only one side of a merge has established still holds where that side was taken.
static void keep_one_sided(Engine *engine, Term side, Term facts) {
    Parts parts = term_conjuncts(&facts);
    for (size_t index = 0; index < parts.count; index++)
        if (mentions_variable(parts.items[index]) && !engine->muted)
            state_assume(engine,
                         term_or(engine->terms, term_not(engine->terms, side), parts.items[index]));
}

static State merge_states(Engine *engine, Term guard, Term selector, State left, State right) {
    State merged = {
        .guard = guard,
        .facts = term_shared_conjuncts(engine->terms, left.facts, right.facts),
    };
    // What the two sides hold is read with no more known than holds for both.
    engine->state.guard = merged.guard;
    engine->state.facts = merged.facts;
    merged.variables =
        merge_slots(engine, selector, left.variables, right.variables, merge_variable);
    merged.memory = merge_slots(engine, selector, left.memory, right.memory, merge_region);
    merged.tracks = tracks_merge(engine, selector, left.tracks, right.tracks);
    for (int scope = 0; scope < SCOPE_COUNT && left.phases[scope]; scope++)
        merged.phases[scope] = term_limited(
            engine, term_choice(engine->terms, selector, left.phases[scope], right.phases[scope]));
    for (int clock = 0; clock < CLOCK_COUNT && left.clocks[clock]; clock++)
        merged.clocks[clock] = term_limited(
            engine, term_choice(engine->terms, selector, left.clocks[clock], right.clocks[clock]));
    keep_one_sided(engine, selector, term_other_conjuncts(engine->terms, left.facts, merged.facts));
    keep_one_sided(engine, term_not(engine->terms, selector),
                   term_other_conjuncts(engine->terms, right.facts, merged.facts));
    merged.facts = engine->state.facts;
    return merged;
}

State state_merge(Engine *engine, State left, State right) {
    if (!state_is_live(&left) || !state_is_live(&right))
        return state_is_live(&left) ? left : right;
    return merge_states(engine, limited_guard(engine, left.guard, right.guard),
                        term_limited(engine, selector_of(engine, left.guard, right.guard)), left,
                        right);
}

void state_join(Engine *engine, Mark mark, Term condition, State then, State otherwise) {
    if (state_is_live(&then) && state_is_live(&otherwise) &&
        engine->run->frame->waiting == mark.waiting && engine->run->endings == mark.endings) {
        engine->state = merge_states(engine, mark.guard, condition, then, otherwise);
        return;
    }
    engine->state = state_merge(engine, then, otherwise);
    state_rejoin(engine, mark);
}

Mark state_mark(const Engine *engine) {
    return (Mark){engine->state.guard, engine->run->frame->waiting, engine->run->endings};
}

void state_rejoin(Engine *engine, Mark mark) {
    Term guard = engine->state.guard;
    if (!state_is_live(&engine->state) || guard == mark.guard ||
        engine->run->frame->waiting != mark.waiting)
        return;
    engine->state.guard = mark.guard;
    if (engine->run->endings != mark.endings)
        state_assume(engine, term_other_conjuncts(engine->terms, guard, mark.guard));
}

void state_when(Engine *engine, Term condition, void (*action)(Engine *, void *), void *context) {
    Verdict verdict = state_decide(engine, condition);
    if (verdict != MAYBE) {
        if (verdict == ALWAYS)
            action(engine, context);
        return;
    }
    Mark mark = state_mark(engine);
    State otherwise = state_fork(engine);
    otherwise.guard = term_and(engine->terms, mark.guard, term_not(engine->terms, condition));
    state_narrow(engine, condition);
    action(engine, context);
    state_join(engine, mark, condition, engine->state, otherwise);
}

// The first facts are about the inputs, and the last about a status that was just tested.
static Term least_useful(Term facts) {
    for (size_t index = 0; index < facts->count; index++)
        if (!mentions_variable(facts->operands[index]))
            return facts->operands[index];
    return facts->operands[facts->count - 1];
}

// Without a fact its symbols would seem freer than they are, so dropping it loses them.
static void forget_fact(Engine *engine, Term fact) {
    World *world = engine->world;
    term_lose_atoms(fact);
    if (!(fact->depends & DEPENDS_FREE) && !map_get_pointer(&world->is_forgotten, fact)) {
        map_put_pointer(engine->arena, &world->is_forgotten, fact, fact);
        PUSH(engine->arena, &world->forgotten, fact);
    }
}

// Each early return lengthens the guard, and each branch copies it. So the opaque tests in the
// middle of a long one give way to a stand-in.
static Term shortened(Engine *engine, Term guard) {
    if (guard->kind != TERM_ALL || guard->count <= MAX_GUARD_TESTS)
        return guard;
    Term tests[guard->count];
    size_t count = 0;
    for (size_t index = MAX_GUARD_TESTS / 4; index < guard->count - (MAX_GUARD_TESTS / 4); index++)
        if (guard->operands[index]->depends & DEPENDS_OPAQUE)
            tests[count++] = guard->operands[index];
    Term dropped = term_conjunction(engine->terms, engine->one, (Parts){tests, NULL, count});
    if (dropped->weight <= MAX_TERM_WEIGHT)
        return guard;
    for (size_t index = 0; index < count; index++)
        forget_fact(engine, tests[index]);
    return term_and(engine->terms, term_other_conjuncts(engine->terms, guard, dropped),
                    term_limited(engine, dropped));
}

void state_narrow(Engine *engine, Term condition) {
    engine->run->steps_left -= engine->state.guard->weight / WEIGHT_PER_STEP;
    engine->state.guard =
        term_and(engine->terms, shortened(engine, engine->state.guard), condition);
}

const TermList *forgotten_facts(const Engine *engine) {
    return &engine->world->forgotten;
}

static void add_fact(Engine *engine, Term fact) {
    Term facts = engine->state.facts;
    if (facts->kind == TERM_ALL && facts->count >= MAX_FACTS) {
        Term dropped = least_useful(facts);
        forget_fact(engine, dropped);
        facts = term_other_conjuncts(engine->terms, facts, dropped);
    }
    engine->state.facts = term_and(engine->terms, facts, fact);
}

void state_assume(Engine *engine, Term condition) {
    Parts added = term_conjuncts(&condition);
    for (size_t index = 0; index < added.count; index++) {
        Term fact = added.items[index];
        Verdict verdict = state_decide(engine, fact);
        if (verdict == NEVER)
            state_stop(engine);
        else if (verdict == MAYBE && fact->weight <= MAX_FACT_WEIGHT)
            add_fact(engine, fact);
        else if (verdict == MAYBE)
            forget_fact(engine, fact);
    }
}

void state_stop(Engine *engine) {
    engine_step(engine, (Step){.kind = STEP_TRAP});
    engine->state.guard = engine->zero;
    engine->run->endings++;
}

Term state_known(const Engine *engine) {
    if (engine->run->known.guard != engine->state.guard ||
        engine->run->known.facts != engine->state.facts) {
        engine->run->known.guard = engine->state.guard;
        engine->run->known.facts = engine->state.facts;
        engine->run->known.both = term_and(engine->terms, engine->state.facts, engine->state.guard);
    }
    return engine->run->known.both;
}

Verdict state_decide(const Engine *engine, Term condition) {
    if (term_is_constant(condition))
        return condition->value ? ALWAYS : NEVER;
    return term_decide(engine->terms, state_known(engine), condition);
}

Range state_range(const Engine *engine, Term term) {
    if (term_is_constant(term))
        return term->range;
    Range range = term_range_given(engine->terms, state_known(engine), term);
    return range.low <= range.high ? range : term->range;
}

Term state_simplify(const Engine *engine, Term term) {
    return term->count ? term_simplify(engine->terms, state_known(engine), term) : term;
}

static uint32_t track_slot(Engine *engine, const Track *track, const Region *region) {
    const void *key[] = {track, region};
    uint32_t *slot = map_get(&engine->world->track_slots, key, sizeof key);
    if (!slot) {
        slot = NEW(engine->arena, uint32_t);
        *slot = (uint32_t)engine->world->tracks.count;
        PUSH(engine->arena, &engine->world->tracks, track);
        map_put(engine->arena, &engine->world->track_slots, key, sizeof key, slot);
    }
    return *slot;
}

const void *track_get(const Engine *engine, const Track *track, const Region *region) {
    const void *key[] = {track, region};
    const uint32_t *slot = map_get(&engine->world->track_slots, key, sizeof key);
    return slot ? slots_get(engine->state.tracks, *slot) : NULL;
}

void track_set(Engine *engine, const Track *track, const Region *region, const void *value) {
    slots_set(engine->arena, &engine->state.tracks, engine->world->epoch,
              track_slot(engine, track, region), value);
}

void track_set_own(Check *check, const Track *track, const Region *region, const void *value) {
    track_set((Engine *)check->engine, track, region, value);
}

const void *track_merge_terms(Engine *engine, Term selector, const void *left, const void *right) {
    return term_limited(engine, term_choice(engine->terms, selector, left ? left : engine->zero,
                                            right ? right : engine->zero));
}
