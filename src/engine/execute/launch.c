// Runs a kernel once, as one symbolic thread, with the configuration and arguments of its launch.
// The thread and block indices are symbols with the launch's ranges, so that run stands for every
// thread. It happens on an engine of its own, and leaves a list of accesses and barriers for the
// analyses, and a list of writes, which then make the host's picture of that memory unknown.
#include "engine/execute/recall.h"

#include <sys/param.h>

// Labels begin at 2, since a choice between 0 and 1 would be rewritten as its condition.
Term phase_label(Engine *engine) {
    return term_constant(engine->terms, 2 + engine->world->next_phase++);
}

Value builtin_value(Engine *engine, const IrNode *node) {
    const Launch *launch = engine->launch;
    if (!launch)
        return (Value){0};
    int axis = node->builtin % 3;
    const Term terms[] = {launch->thread[axis], launch->block_index[axis], launch->block[axis].term,
                          launch->grid[axis].term};
    return value_from(engine, terms[node->builtin / 3], node, (Value){0}, (Value){0});
}

// No run has more commits than steps, so the new number is above all that were used.
void engine_settle_copies(Engine *engine) {
    Term number = term_scale(engine->terms, phase_label(engine), KERNEL_STEPS);
    for (int clock = 0; clock < CLOCK_COUNT; clock++)
        engine->state.clocks[clock] = number;
}

void engine_barrier(Engine *engine, Scope scope, const Call *call) {
    if (!engine->launch || !state_is_live(&engine->state))
        return;
    Step step = {.kind = STEP_WARP, .site = call->site};
    if (scope != SCOPE_WARP) {
        step.barrier = engine->zero;
        bool is_wide = scope == SCOPE_GRID && engine->launch->run->uses_cluster;
        step.kind = is_wide ? STEP_CLUSTER_ARRIVE : STEP_BLOCK_ARRIVE;
        engine_step(engine, step);
        step.kind = is_wide ? STEP_CLUSTER_WAIT : STEP_BLOCK_WAIT;
    }
    engine_step(engine, step);
    engine_new_phase(engine, scope, call);
}

void engine_new_phase(Engine *engine, Scope scope, const Call *call) {
    if (!state_is_live(&engine->state))
        return;
    Term label = phase_label(engine);
    for (Scope inner = SCOPE_WARP; inner <= scope; inner++) {
        engine->state.phases[inner] = label;
        engine->run->device->barriers[inner]++;
    }
    Term *clocks = engine->state.clocks;
    clocks[CLOCK_SEEN_BY_WARP] = clocks[CLOCK_COMPLETED];
    if (scope != SCOPE_WARP)
        clocks[CLOCK_SEEN_BY_BLOCK] = clocks[CLOCK_COMPLETED];
    if (engine->muted || engine->script)
        return;
    Term exited = engine->zero;
    const Frame *frame = engine->run->device->kernel_frame;
    if (frame)
        EACH(state, &frame->returns.states)
            exited = term_or(engine->terms, exited, state->guard);
    PUSH(engine->arena, &engine->launch->run->barriers,
         (Barrier){scope, call->site, engine->state.guard, engine->state.facts, exited,
                   arena_copy(engine->arena, call, sizeof *call)});
}

static Term index_below(Engine *engine, Launch *launch, Term extent, int builtin, int64_t limit) {
    bool is_exact = term_is_constant(extent);
    int64_t count = is_exact ? extent->value : MIN(state_range(engine, extent).high, limit);
    if (count <= 1)
        return engine->zero;
    Term index = term_symbol(engine->terms,
                             (Symbol){.name = engine->unit->language->builtins[builtin],
                                      .depends = 1U << builtin | (is_exact ? 0 : DEPENDS_LOOSE),
                                      .range = {0, count - 1}});
    launch->in_range =
        term_and(engine->terms, launch->in_range, term_less(engine->terms, index, extent));
    return index;
}

static void make_indices(Engine *engine, Launch *launch, bool in_first_cluster) {
    int64_t most = launch->kernel && launch->kernel->max_threads ? launch->kernel->max_threads
                                                                 : MAX_BLOCK_THREADS;
    launch->in_range = engine->one;
    for (int axis = 0; axis < 3; axis++) {
        launch->thread[axis] = index_below(engine, launch, launch->block[axis].term,
                                           BUILTIN_THREAD_INDEX + axis, most);
        launch->block_index[axis] = index_below(
            engine, launch, in_first_cluster ? launch->cluster[axis] : launch->grid[axis].term,
            BUILTIN_BLOCK_INDEX + axis, axis ? MAX_BLOCKS_IN_Y : INT32_MAX);
    }
}

// Whether no launch so far had this kernel, this place, and pointers to the same kinds of memory.
// The instantiations of a template count as one kernel.
static bool is_new_kind(Engine *engine, const Launch *launch, const TermList *inputs) {
    VECTOR(uintptr_t) kind = {0};
    PUSH(engine->arena, &kind, launch->kernel ? launch->kernel->location.offset : 0);
    PUSH(engine->arena, &kind, launch->site.location.offset);
    EACH(input, inputs) {
        const Region *region = pointer_region(engine, *input, NULL);
        if (region)
            PUSH(engine->arena, &kind,
                 (2 * region->space) + term_is(memory_released(engine, region, NULL), 1));
    }
    size_t size = kind.count * sizeof *kind.items;
    bool is_new = !map_get(&engine->world->launch_kinds, kind.items, size);
    map_put(engine->arena, &engine->world->launch_kinds, kind.items, size, engine);
    return is_new;
}

static int64_t *steps_spent(const Engine *engine, const IrFunction *kernel) {
    return engine_attachment(engine, kernel, sizeof(int64_t));
}

static void record_unrun(Engine *engine, const Launch *launch, bool has_body) {
    IrFunction *kernel = launch->kernel;
    if (has_body && kernel && kernel->is_kernel)
        launch_postpone(engine, launch);
    if (engine->muted)
        return;
    // The gap is the kernel's own if it has a body, since that is what goes unchecked.
    Site site = has_body && kernel ? (Site){launch->site.location, kernel, NULL} : launch->site;
    if (!has_body)
        record_gap(engine, GAP_NO_BODY, site, NULL, "the kernel that is launched here %s",
                   kernel ? "has no body in this file" : "is chosen at run time");
    else if (engine->launch || (kernel && !*steps_spent(engine, kernel)))
        record_gap(engine, GAP_PRECISION, site, NULL,
                   "it is checked with unknown arguments, and not with those of this launch");
    else
        record_gap(engine, GAP_BUDGET, site, NULL,
                   "the budget of steps ran out before a later launch from here");
}

static void call_kernel(Engine *engine, void *context) {
    const Launch *launch = context;
    call_body(engine, &(Call){.node = launch->node,
                              .function = launch->kernel,
                              .site = launch->site,
                              .arguments = launch->arguments,
                              .argument_nodes = launch->argument_nodes,
                              .count = launch->count});
}

// Gives the engine that has run the thread. `script` is NULL but for a script.
static Engine *run_on_device(Engine *host, DeviceRun *device, Term facts, Script *script,
                             void (*body)(Engine *, void *), void *context) {
    Launch *launch = device->launch;
    bool uses_cluster = script && launch->run->uses_cluster;
    launch->run = NEW(host->arena, KernelRun);
    launch->run->is_complete = true;
    launch->run->uses_cluster = uses_cluster;
    launch->run->host_loops = host->loop_depth;
    make_indices(host, launch, script);
    if (script && script->block)
        launch->block_index[0] = term_constant(host->terms, script->block);
    device->number = ++host->world->runs;
    Frame frame = *host->run->frame;
    Engine *engine = engine_nested(host, (Run){.frame = &frame,
                                               .device = device,
                                               .steps_left = script ? SCRIPT_STEPS : KERNEL_STEPS});
    engine->script = script;
    engine->state.facts = term_and(engine->terms, facts, launch->in_range);
    Term label = phase_label(engine);
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
        engine->state.phases[scope] = label;
    engine_settle_copies(engine);
    body(engine, context);
    host->world->epoch++;
    return engine;
}

int64_t run_for_script(Engine *host, Launch *launch, Term facts, Script *script) {
    DeviceRun device = {.launch = launch};
    return SCRIPT_STEPS -
           run_on_device(host, &device, facts, script, call_kernel, launch)->run->steps_left;
}

static Outcome *run_thread(Engine *host, Launch *launch, Term facts, void (*body)(Engine *, void *),
                           void *context) {
    DeviceRun device = {.launch = launch};
    const Engine *engine = run_on_device(host, &device, facts, NULL, body, context);
    Outcome *outcome = NEW(host->arena, Outcome);
    *outcome = (Outcome){.facts = facts,
                         .sightings = device.sightings,
                         .steps = KERNEL_STEPS - engine->run->steps_left,
                         .is_muted = host->muted};
    EACH(region, &device.written)
        if ((*region)->space != SPACE_SHARED)
            EACH(write, &(*region)->upkeep->device_writes->list)
                PUSH(engine->arena, &outcome->writes.list, *write);
    return outcome;
}

static void publish_run(Engine *engine, const Launch *launch) {
    EACH(recorded, &launch->run->accesses) {
        const Region *region = recorded->target.region;
        if (launch->is_repeat && region &&
            (region->space == SPACE_LOCAL || region->space == SPACE_SHARED))
            continue;
        recorded->launch = launch;
        PUBLISH(engine, on_access, recorded);
    }
    PUBLISH(engine, on_kernel, launch);
}

// The address of a thread's or a block's variable is worth keeping: any later use of it is a bug.
static void keep_local_addresses(Engine *engine, const KernelRun *run) {
    EACH(access, &run->accesses) {
        const Region *holder = access->target.region;
        const Region *local =
            access->stored.term ? pointer_region(engine, access->stored.term, NULL) : NULL;
        if (!holder || !local || (local->space != SPACE_LOCAL && local->space != SPACE_SHARED) ||
            holder->space == SPACE_LOCAL || holder->space == SPACE_SHARED)
            continue;
        // One region stands for a shared array in every run, so this run's gets one of its own.
        if (local->space == SPACE_SHARED) {
            const Region *ended = region_create(engine, *local);
            memory_release(engine, ended, engine->one, access->site);
            local = ended;
        }
        Pattern typical = {NULL,
                           footprint_of(engine, access->target.offset, access->bytes.term),
                           {local->base, access->stored.origin}};
        contents_add_pattern(engine, contents_to_change(engine, holder), typical);
    }
}

static void assume_any_effect(Engine *engine, const Launch *launch) {
    engine_call_unknown(engine, &(Call){.function = launch->kernel,
                                        .arguments = launch->arguments,
                                        .count = launch->count});
    memory_expose_globals(engine, true);
}

static const Outcome *run_or_recall(Engine *engine, Launch *launch, void (*body)(Engine *, void *),
                                    void *context) {
    TermList inputs = launch_inputs(engine, launch);
    bool is_owed =
        !engine->muted && !engine->world->is_abroad && is_new_kind(engine, launch, &inputs);
    Term facts = relevant_facts(engine, &inputs);
    const Outcome *known = body ? NULL : recall_run(engine, launch, &inputs, facts);
    if (known)
        return known;
    int64_t *spent = steps_spent(engine, launch->kernel);
    bool may_repeat =
        !engine->muted && !engine->world->is_abroad && *spent > 0 && *spent < ONE_KERNEL_STEPS;
    if (engine->world->kernel_steps_left <= 0 && !is_owed && !may_repeat)
        return NULL;
    Outcome *outcome =
        run_thread(engine, launch, facts, body ? body : call_kernel, body ? context : launch);
    engine->world->kernel_steps_left -= outcome->steps;
    *spent += outcome->steps;
    if (!body) {
        write_script(engine, launch, facts, outcome->steps);
        outcome->launch = *launch;
        remember_run(engine, outcome, &inputs);
    }
    return outcome;
}

static void fill_in(Engine *engine, Value *value, Range range, const char *name) {
    if (!value->term)
        *value = value_of(term_unknown(engine, range, name));
}

// With __block_size__ the kernel has its own block, and <<<...>>> counts clusters.
static void apply_declared_shape(Engine *engine, Launch *launch) {
    const IrFunction *kernel = launch->kernel;
    if (!kernel || launch->is_assumed || launch->is_library)
        return;
    for (int axis = 0; axis < 3; axis++) {
        int64_t blocks = kernel->cluster[axis], threads = kernel->block[axis];
        if (blocks)
            launch->cluster[axis] = term_constant(engine->terms, blocks);
        if (!kernel->has_block_size)
            continue;
        launch->block[axis] = threads ? value_constant(engine, threads) : (Value){0};
        Term clusters = launch->grid[axis].term;
        bool is_known = blocks && clusters && launch->node && launch->node->kind == IR_LAUNCH;
        if (blocks != 1)
            launch->grid[axis] =
                value_of(is_known ? term_scale(engine->terms, clusters, blocks) : NULL);
    }
}

void engine_launch(Engine *engine, Launch *given, void (*body)(Engine *, void *), void *context) {
    if (!state_is_live(&engine->state))
        return;
    if (engine->world->analysis->rehearses || is_in_vain(engine->unit, engine->options)) {
        assume_any_effect(engine, given);
        return;
    }
    // Rules and models may keep what they are shown.
    Launch *launch = arena_copy(engine->arena, given, sizeof *given);
    if (launch->kernel)
        launch->kernel = ir_definition(engine->unit, launch->kernel);
    apply_declared_shape(engine, launch);
    for (int axis = 0; axis < 3; axis++) {
        fill_in(engine, &launch->grid[axis], (Range){1, INT32_MAX}, "gridDim");
        fill_in(engine, &launch->block[axis], (Range){1, MAX_BLOCK_THREADS}, "blockDim");
    }
    fill_in(engine, &launch->shared_bytes, (Range){0, INT32_MAX}, "the shared size");
    engine->world->notable_calls++;
    PUBLISH(engine, on_launch, launch);

    bool has_body = body || (launch->kernel && ir_body(engine->unit, launch->kernel));
    const Outcome *outcome =
        has_body && !engine->launch ? run_or_recall(engine, launch, body, context) : NULL;
    if (!has_body && launch->kernel && launch->kernel->is_library)
        engine->world->analysis->models->unseen_kernel(engine,
                                                       &(Call){.function = launch->kernel,
                                                               .site = launch->site,
                                                               .arguments = launch->arguments,
                                                               .count = launch->count});
    if (outcome) {
        publish_run(engine, launch);
        EACH(write, &outcome->writes.list)
            memory_apply(engine, *write);
    } else {
        record_unrun(engine, launch, has_body);
    }
    if (!outcome || !launch->run->is_complete)
        assume_any_effect(engine, launch);
    else
        keep_local_addresses(engine, launch->run);
    if (!engine->launch) {
        engine->world->oldest_run = engine->world->runs + 1;
        engine->world->analysis->models->launched(engine, launch);
    }
    *given = *launch;
}

static void read_extents(Engine *engine, Term address, Value extents[3]) {
    const IrType *type = engine->unit->unsigned_type;
    for (int axis = 0; axis < 3; axis++)
        extents[axis] =
            memory_read(engine, term_offset(engine->terms, address, axis * type->size), type);
}

static void find_member(const IrNode *node, void *found) {
    if (node->kind == IR_FIELD && !ir_is_scalar(node->field->type) && !*(const IrField **)found)
        *(const IrField **)found = node->field;
}

// Unseen code that is given an object makes its members unknown, though it rarely changes a block.
static void recall_block(Engine *engine, Launch *launch, const IrNode *block) {
    static const char key = 0;
    Map *blocks = engine_attachment(engine, &key, sizeof *blocks);
    const IrField *member = NULL;
    ir_walk(block, find_member, &member);
    if (!member || !launch->block[0].term || !launch->block[1].term || !launch->block[2].term)
        return;
    Term threads = thread_count(engine, launch), earlier = map_get_pointer(blocks, member);
    if (term_is_constant(threads))
        map_put_pointer(engine->arena, blocks, member, threads);
    else if (earlier && (threads->depends & DEPENDS_LOADED))
        launch->earlier_threads = earlier->value;
}

static void launch_target(Engine *engine, void *launch) {
    engine_launch(engine, launch, NULL, NULL);
}

void evaluate_launch(Engine *engine, const IrNode *node) {
    enum {
        FIRST_ARGUMENT = 5
    };
    const Value *values = evaluate_arguments(engine, node->operands.items, node->operands.count);
    if (!state_is_live(&engine->state))
        return;
    Launch model = {.node = node,
                    .is_cooperative = NEVER,
                    .site = engine_site(engine, node->location),
                    .shared_bytes = values[3],
                    .stream = values[4],
                    .arguments = values + FIRST_ARGUMENT,
                    .argument_nodes = node->operands.items + FIRST_ARGUMENT,
                    .count = node->operands.count - FIRST_ARGUMENT};
    read_extents(engine, values[1].term, model.grid);
    read_extents(engine, values[2].term, model.block);
    recall_block(engine, &model, node->operands.items[2]);
    Targets targets;
    pointer_targets(engine, values[0].term, &targets);
    for (size_t index = 0; index < targets.count; index++) {
        Launch launch = model;
        launch.kernel = targets.items[index].function;
        launch.is_library = is_loop_launch(&launch);
        if (targets.count == 1 || launch.kernel || targets.items[index].kind == TARGET_REGION)
            state_when(engine, targets.items[index].when, launch_target, &launch);
    }
}
