// Files each kernel's run by its place and inputs, and decides when it may stand for a new launch.
#include "engine/execute/recall.h"

#include "base/text.h"

static void add_record_terms(Engine *engine, Term address, TermList *inputs) {
    const Region *region = pointer_region(engine, address, NULL);
    if (!region || region->kind != REGION_VARIABLE) {
        PUSH(engine->arena, inputs, address);
        return;
    }
    const Contents *contents = contents_in(engine, &engine->state, region);
    PUSH(engine->arena, inputs, contents->background);
    EACH(cell, &contents->cells) {
        PUSH(engine->arena, inputs, term_constant(engine->terms, cell->offset));
        PUSH(engine->arena, inputs, state_simplify(engine, cell->value.term));
    }
}

TermList launch_inputs(Engine *engine, const Launch *launch) {
    TermList inputs = {0};
    for (int axis = 0; axis < 3; axis++) {
        PUSH(engine->arena, &inputs, launch->grid[axis].term);
        PUSH(engine->arena, &inputs, launch->block[axis].term);
    }
    PUSH(engine->arena, &inputs, launch->shared_bytes.term);
    for (size_t index = 0; index < launch->count; index++) {
        Term argument = launch->arguments[index].term;
        const IrVariables *parameters = launch->kernel ? &launch->kernel->parameters : NULL;
        if (parameters && index < parameters->count && parameters->items[index]->by_value)
            add_record_terms(engine, argument, &inputs);
        else if (argument)
            PUSH(engine->arena, &inputs, argument);
    }
    return inputs;
}

Term relevant_facts(Engine *engine, const TermList *inputs) {
    TermList symbols = {0};
    EACH(input, inputs) {
        const Region *region = pointer_region(engine, *input, NULL);
        term_symbols(engine->arena, *input, &symbols);
        if (region && region->size.term)
            term_symbols(engine->arena, region->size.term, &symbols);
    }
    Term known = state_known(engine);
    Parts parts = term_conjuncts(&known);
    Term facts = engine->one;
    for (Term before = NULL; before != facts;) {
        before = facts;
        for (size_t index = 0; index < parts.count; index++) {
            if (!term_contains_any(parts.items[index], &symbols))
                continue;
            facts = term_and(engine->terms, facts, parts.items[index]);
            if (parts.items[index]->kind != TERM_ANY)
                term_symbols(engine->arena, parts.items[index], &symbols);
        }
    }
    return facts;
}

static void find_kernel(const IrNode *node, void *found) {
    *(bool *)found |= node->kind == IR_FUNCTION && node->function->is_kernel;
}

// A wrapper that is given its kernel often has two ways to launch it, and they count as one place.
static Location place_of(const Launch *launch) {
    bool names_kernel = false;
    ir_walk(launch->node, find_kernel, &names_kernel);
    bool is_wrapper = launch->node && launch->site.function && !names_kernel;
    return is_wrapper ? launch->site.function->location : launch->site.location;
}

// The latest run that was filed with these facts. Under NULL are the costly runs, with any facts.
static const Outcome **shelf_of(Engine *engine, const Launch *launch, const TermList *inputs,
                                Term facts) {
    Location place = place_of(launch);
    const void *head[] = {facts,
                          function_address(engine, launch->kernel).term,
                          term_constant(engine->terms, place.offset),
                          launch->cluster[0],
                          launch->cluster[1],
                          launch->cluster[2]};
    const void *key[COUNT_OF(head) + inputs->count];
    for (size_t index = 0; index < COUNT_OF(key); index++)
        key[index] = index < COUNT_OF(head) ? head[index] : inputs->items[index - COUNT_OF(head)];
    const Outcome **shelf = map_get(&engine->world->kernel_runs, key, sizeof key);
    if (!shelf) {
        shelf = NEW(engine->arena, const Outcome *);
        map_put(engine->arena, &engine->world->kernel_runs, key, sizeof key, shelf);
    }
    return shelf;
}

static bool still_holds(const Engine *engine, const Outcome *outcome, Term facts) {
    EACH(sighting, &outcome->sightings)
        if (contents_in(engine, &engine->state, sighting->region) != sighting->contents)
            return false;
    return (engine->muted || !outcome->is_muted) &&
           (facts == outcome->facts || term_decide(engine->terms, facts, outcome->facts) == ALWAYS);
}

// A run that knew no more about its inputs has been everywhere that a new one would go. Its
// findings may be less exact, so it serves only if it was costly. Host loops would repeat it many
// times.
const Outcome *recall_run(Engine *engine, Launch *launch, const TermList *inputs, Term facts) {
    const Outcome *known = *shelf_of(engine, launch, inputs, facts);
    if (!known || !still_holds(engine, known, facts)) {
        known = *shelf_of(engine, launch, inputs, NULL);
        while (known && !still_holds(engine, known, facts))
            known = known->earlier;
    }
    if (!known)
        return NULL;
    for (int axis = 0; axis < 3; axis++) {
        launch->thread[axis] = known->launch.thread[axis];
        launch->block_index[axis] = known->launch.block_index[axis];
    }
    launch->in_range = known->launch.in_range;
    launch->dynamic_shared = known->launch.dynamic_shared;
    launch->run = known->launch.run;
    launch->is_repeat = true;
    return known;
}

// Loads count one by one, though all members of an object are loaded from one symbol.
static void add_unknowns(Arena *arena, Term term, TermList *unknowns) {
    if (term->kind == TERM_SYMBOL ||
        (term->kind == TERM_APPLY && text_equal(term->symbol->name, ""))) {
        PUSH(arena, unknowns, term);
        return;
    }
    for (size_t index = 0; index < term->count; index++)
        add_unknowns(arena, term->operands[index], unknowns);
}

// The facts that can have steered a run. The others only tell the rules about sizes.
static Term steering_facts(Engine *engine, const Outcome *outcome, const TermList *inputs) {
    if (outcome->sightings.count)
        return outcome->facts;
    TermList unknowns = {0};
    EACH(input, inputs)
        add_unknowns(engine->arena, *input, &unknowns);
    Term facts = engine->one;
    Parts parts = term_conjuncts(&outcome->facts);
    for (size_t index = 0; index < parts.count; index++)
        if (term_contains_any(parts.items[index], &unknowns))
            facts = term_and(engine->terms, facts, parts.items[index]);
    return facts;
}

void remember_run(Engine *engine, Outcome *outcome, const TermList *inputs) {
    *shelf_of(engine, &outcome->launch, inputs, outcome->facts) = outcome;
    if (outcome->steps <= KERNEL_STEPS)
        return;
    const Outcome **costly = shelf_of(engine, &outcome->launch, inputs, NULL);
    outcome->facts = steering_facts(engine, outcome, inputs);
    outcome->earlier = *costly;
    *costly = outcome;
}
