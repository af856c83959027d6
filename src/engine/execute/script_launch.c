// Decides which launches get a script, and makes each as concrete as it can be: its block, its
// cluster, its grid and its sizes.
#include "engine/execute/script_sizes.h"

// A kernel with launch bounds is nearly always launched with that many threads. Gives 0 if no
// number is safe to try.
static int64_t threads_to_try(const Engine *engine, const Launch *launch) {
    if (launch->kernel->max_threads || term_is_constant(thread_count(engine, launch)))
        return launch->kernel->max_threads;
    bool is_line = term_is(launch->block[1].term, 1) && term_is(launch->block[2].term, 1);
    const Symbol *width = launch->block[0].term->symbol;
    // Barriers of the kernel's own count on the whole block, unless any size may be asked for.
    if (launch->run->has_exact_sync)
        return is_line && !launch->is_assumed && width && !width->is_lost ? TRIED_BLOCK : 0;
    // The first warps of a block race among themselves as they would with the others there.
    return is_line || launch->run->moves_matrices ? TRIED_PART_OF_BLOCK : 0;
}

// The rows of a block are taken to be warps.
static bool settle_block(const Engine *engine, Launch *launch) {
    int64_t threads = threads_to_try(engine, launch);
    int unknown = 0;
    for (int axis = 0; axis < 3; axis++) {
        Term extent = launch->block[axis].term;
        unknown += !term_is_constant(extent);
        threads /= term_is_constant(extent) && extent->value > 0 ? extent->value : 1;
    }
    for (int axis = 0; axis < 3; axis++) {
        if (term_is_constant(launch->block[axis].term))
            continue;
        int64_t extent = --unknown ? (axis ? 1 : WARP_SIZE) : threads;
        threads /= extent ? extent : 1;
        launch->block[axis] = value_constant(engine, extent);
    }
    int64_t count = thread_count(engine, launch)->value;
    return count > 0 && count <= MAX_BLOCK_THREADS;
}

// A kernel that does not know of clusters gets a script for one block.
static bool settle_cluster(const Engine *engine, Launch *launch) {
    bool is_plain = !launch->is_assumed && launch->is_cooperative != MAYBE;
    int64_t blocks = 1;
    for (int axis = 0; axis < 3; axis++) {
        Term *extent = &launch->cluster[axis];
        if (launch->kernel->cluster[axis])
            *extent = term_constant(engine->terms, launch->kernel->cluster[axis]);
        if (!launch->run->uses_cluster || (!*extent && is_plain))
            *extent = engine->one;
        if (!term_is_constant(*extent) || (*extent)->value < 1 ||
            (*extent)->value > MAX_SCRIPTED_BLOCKS)
            return false;
        blocks *= (*extent)->value;
    }
    return blocks <= MAX_SCRIPTED_BLOCKS;
}

// Whether no earlier run has passed just these barriers, and made copies or not like this one.
static bool has_new_barriers(const Engine *engine, const KernelRun *run) {
    static const char name = 0;
    Map seen = {0};
    VECTOR(int64_t) key = {0};
    PUSH(engine->arena, &key, run->has_copies);
    EACH(barrier, &run->barriers) {
        int64_t place = barrier->site.location.offset;
        if (barrier->scope != SCOPE_WARP && map_add(engine->arena, &seen, &place, sizeof place))
            PUSH(engine->arena, &key, place);
    }
    return map_add(engine->unit->arena, unit_attachment(engine, &name, sizeof(Map)), key.items,
                   key.count * sizeof *key.items);
}

// An instantiation that synchronises in a way of its own may go past the budget that they share. If
// it only moves rows of matrices, which the search for races sees too, no other is played.
static const char *refusal(Engine *engine, Launch *copy, int64_t spent) {
    const KernelRun *run = copy->run;
    int64_t budget = has_new_barriers(engine, run) ? 2 * SCRIPT_STEPS
                     : run->has_exact_sync || run->has_fragments || run->has_copies ? SCRIPT_STEPS
                                                                                    : 0;
    if (spent > budget)
        return "other launches of this kernel have used up the steps for it";
    if (!settle_block(engine, copy))
        return "the size of the block is not known";
    return settle_cluster(engine, copy) ? NULL : "the size of the cluster is not known";
}

static bool has_choice(Term term) {
    return term->kind == TERM_CHOICE || (term->kind == TERM_WRAP && has_choice(term->operands[0]));
}

static Value smallest_grid(const Engine *engine, const Script *script, int axis) {
    return value_constant(engine,
                          script->launch->cluster[axis]->value + (axis ? 0 : script->block));
}

static bool is_number(const Launch *launch, size_t index) {
    const IrVariables *parameters = &launch->kernel->parameters;
    return index < parameters->count && parameters->items[index]->type->kind == TYPE_INTEGER &&
           launch->arguments[index].term;
}

// Arithmetic on many unknowns outgrows a term, so they get their values before the kernel runs.
static void give_sizes(Engine *engine, Script *script, Launch *launch, Term facts) {
    Value *arguments = arena_copy(engine->arena, launch->arguments, launch->count * sizeof(Value));
    const IrVariables *parameters = &launch->kernel->parameters;
    for (size_t index = 0; index < launch->count && index < parameters->count; index++) {
        Term term = arguments[index].term;
        if (is_number(launch, index)) {
            choose_sizes(engine, script, term, engine->one, facts, NULL, 1);
            term = with_sample(engine->terms, &script->sample, term);
            arguments[index] = value_constant(engine, nearest_in(term->range, TRIED_SIZE));
        } else if (term && parameters->items[index]->type->kind == TYPE_POINTER &&
                   !pointer_region(engine, term, NULL) && !term_is_constant(term)) {
            arguments[index] = unknown_argument(engine, parameters->items[index]);
        }
    }
    launch->arguments = arguments;
    for (int axis = 0; axis < 3; axis++) {
        Term extent = with_sample(engine->terms, &script->sample, launch->grid[axis].term);
        launch->grid[axis] =
            term_is_constant(extent) ? value_of(extent) : smallest_grid(engine, script, axis);
    }
    script->has_guessed_shape = true;
}

static bool has_lost_guard(const Engine *engine, const Script *script) {
    Term last = NULL;
    size_t count = script->leap_term ? script->leap_step : script->steps.count;
    for (const Step *step = script->steps.items; count--; step++) {
        if (step->kind < STEP_COMMIT || step->guard == last)
            continue;
        last = step->guard;
        if (!(last->depends & DEPENDS_PER_THREAD) &&
            term_is_lost(with_sample(engine->terms, &script->sample, last)))
            return true;
    }
    return false;
}

// `model` has its block and its cluster settled, and `plan` has the script's first fields.
static Script *script_for(Engine *engine, const Launch *model, Term facts, Script plan,
                          int64_t *spent) {
    Launch *launch = arena_copy(engine->arena, model, sizeof *model);
    Script *script = arena_copy(engine->arena, &plan, sizeof plan);
    script->launch = launch;
    script->has_exact_sync = model->run->has_exact_sync;
    script->first_term = term_unknown(engine, ANY_INTEGER, NULL)->id;
    // A grid that is an unknown of its own, or has a cap, would otherwise grow with the work that
    // it strides over.
    for (int axis = 0; axis < 3; axis++) {
        Term extent = launch->grid[axis].term;
        if (launch->is_assumed ? is_sampled_atom(script, extent) : has_choice(extent)) {
            launch->grid[axis] = smallest_grid(engine, script, axis);
            script->has_guessed_shape = true;
        }
    }
    if (plan.has_sizes)
        give_sizes(engine, script, launch, facts);
    *spent += run_for_script(engine, launch, facts, script);
    if (!plan.has_sizes && (script->needs_sizes || has_lost_guard(engine, script))) {
        plan.has_sizes = true;
        return script_for(engine, model, facts, plan, spent);
    }
    *spent += SCRIPT_STEPS / MAX_SCRIPTS;
    complete_sample(engine, script);
    return script;
}

// Sizes that make a loop too long hide all that comes after it. False if there are none.
static bool forget_large_numbers(Engine *engine, Launch *launch) {
    const IrVariables *parameters = &launch->kernel->parameters;
    Value *arguments = arena_copy(engine->arena, launch->arguments, launch->count * sizeof(Value));
    bool has_any = false;
    for (size_t index = 0; index < launch->count; index++) {
        Term number = arguments[index].term;
        if (!is_number(launch, index) || !term_is_constant(number) ||
            number->value < MAX_SCRIPTED_ROUNDS)
            continue;
        arguments[index] = value_of(
            term_unknown(engine, (Range){1, number->value}, parameters->items[index]->name));
        has_any = true;
    }
    launch->arguments = arguments;
    return has_any;
}

// In a triangle, such as that of causal attention, the first block has one tile and repeats
// nothing.
static bool needs_later_block(const Script *script, const Launch *launch) {
    return script->most_rounds && script->most_rounds <= 1 + PEELED && !script->is_unfinished &&
           !launch->run->uses_cluster && launch->block_index[0]->range.high >= LATER_BLOCK;
}

// Launches that differ only in their buffers and their unknowns would get the same script.
static bool is_new_script(const Engine *engine, const Launch *launch) {
    static const char name = 0;
    VECTOR(int64_t) key = {0};
    PUSH(engine->arena, &key, (intptr_t)launch->kernel);
    for (size_t index = 0; index < launch->count + 6; index++) {
        Term term = index < 3   ? launch->block[index].term
                    : index < 6 ? launch->cluster[index - 3]
                                : launch->arguments[index - 6].term;
        PUSH(engine->arena, &key, term_is_constant(term) ? term->value : INT64_MIN);
    }
    return map_add(engine->unit->arena, unit_attachment(engine, &name, sizeof(Map)), key.items,
                   key.count * sizeof *key.items);
}

void write_script(Engine *engine, Launch *launch, Term facts, int64_t steps) {
    KernelRun *run = launch->run;
    bool is_needed = run->has_exact_sync || run->has_fragments;
    // A run that is past its budget unrolls no loops, and loses the addresses of most tiles.
    bool is_useful = run->has_copies || (run->moves_matrices && steps > KERNEL_STEPS);
    if (engine->muted || !(is_needed || is_useful) || !is_new_script(engine, launch))
        return;
    // The instantiations of a template share a budget.
    Location definition = launch->kernel->location;
    const char *text = ir_file_text(engine->unit, definition);
    int64_t *spent =
        unit_attachment(engine, text ? text + definition.offset : definition.file, sizeof *spent);
    Launch model = *launch;
    const char *reason =
        steps > SCRIPT_STEPS ? "the kernel is too long" : refusal(engine, &model, *spent);
    if (reason) {
        if (is_needed)
            record_gap(engine, GAP_PRECISION, (Site){.function = launch->kernel}, NULL,
                       "its barriers and asynchronous operations are not checked, since %s",
                       reason);
        return;
    }
    Script plan = {.has_guessed_shape = !term_is_constant(thread_count(engine, launch))};
    Script *script = script_for(engine, &model, facts, plan, spent);
    plan.has_guessed_shape = true;
    plan.block = needs_later_block(script, launch) ? LATER_BLOCK : 0;
    if (plan.block || (script->is_unfinished && forget_large_numbers(engine, &model)))
        script->second = script_for(engine, &model, facts, plan, spent);
    run->script = script;
}
