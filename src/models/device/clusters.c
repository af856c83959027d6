// A model of what reaches beyond a block without spanning the grid: a cluster's shape, its barrier
// and the shared memory of its other blocks; and the two ends of programmatic dependent launch.
#include "base/text.h"
#include "models/device/operations.h"

#include <string.h>

// A value that all threads of a block agree on, and that is the same each time it is asked for.
static Term unknown_of_run(Engine *engine, const char *name, unsigned depends, Range range) {
    Term *value = run_attachment(engine, engine->launch, name, sizeof *value);
    if (!*value)
        *value = term_symbol(
            engine->terms,
            (Symbol){.name = name, .depends = DEPENDS_OPAQUE | depends, .range = range});
    return *value;
}

static Term extent_along(Engine *engine, int axis) {
    static const char *const names[] = {"clusterDim.x", "clusterDim.y", "clusterDim.z"};
    const Launch *launch = engine->launch;
    if (launch->cluster[axis])
        return launch->cluster[axis];
    if (launch->kernel && launch->kernel->cluster[axis])
        return term_constant(engine->terms, launch->kernel->cluster[axis]);
    return unknown_of_run(engine, names[axis], 0, (Range){1, MAX_SCRIPTED_BLOCKS});
}

static Term index_along(Engine *engine, int axis) {
    return term_remainder(engine->terms, engine->launch->block_index[axis],
                          extent_along(engine, axis));
}

static Term block_count(Engine *engine) {
    Term count = engine->one;
    for (int axis = 0; axis < 3; axis++)
        count = term_multiply(engine->terms, count, extent_along(engine, axis));
    return count;
}

// A launch that was made up has one block along each axis for which the kernel reads no index.
Term cluster_rank(Engine *engine) {
    if (!engine->script && (engine->launch->is_assumed || !term_is_constant(block_count(engine))))
        return unknown_of_run(engine, "the block's rank", DEPENDS_PER_BLOCK,
                              (Range){0, MAX_SCRIPTED_BLOCKS - 1});
    Term rank = engine->zero;
    for (int axis = 2; axis >= 0; axis--)
        rank = term_add(engine->terms, index_along(engine, axis),
                        term_multiply(engine->terms, rank, extent_along(engine, axis)));
    return rank;
}

static Term along(Engine *engine, const char *name, int axis) {
    const Launch *launch = engine->launch;
    Term extent = extent_along(engine, axis);
    if (name_matches(name, "*cluster_nctaid_? *::dim_blocks"))
        return extent;
    if (!engine->script && (launch->is_assumed || !term_is_constant(extent)))
        return NULL;
    if (name_matches(name, "*nclusterid_?"))
        return term_divide(engine->terms, launch->grid[axis].term, extent);
    if (name_matches(name, "*clusterid_?"))
        return term_divide(engine->terms, launch->block_index[axis], extent);
    return index_along(engine, axis);
}

static void give_coordinates(const Operation *operation) {
    Engine *engine = operation->engine;
    Call *call = operation->call;
    const char *name = call->function->name;
    const IrType *type = engine->unit->unsigned_type;
    engine->launch->run->uses_cluster = true;
    if (!call->result_address.term)
        call->result = value_of(along(engine, name, name[strlen(name) - 1] - 'x'));
    for (int axis = 0; call->result_address.term && axis < 3; axis++)
        memory_write(engine,
                     term_offset(engine->terms, call->result_address.term, axis * type->size), type,
                     value_of(along(engine, name, axis)));
}

static void give_number(const Operation *operation) {
    Engine *engine = operation->engine;
    const char *name = operation->call->function->name;
    engine->launch->run->uses_cluster = true;
    bool is_rank = name_matches(name, "*[kR]_rank *_ctarank *Rank *thread_rank");
    Term number = is_rank ? cluster_rank(engine) : block_count(engine);
    if (name_matches(name, "*thread* *::size")) {
        number = term_multiply(engine->terms, number, thread_count(engine, engine->launch));
        number = term_add(engine->terms, number,
                          is_rank ? thread_rank(engine, engine->launch) : engine->zero);
    }
    operation->call->result = value_of(number);
}

// Only a script has more than one block's shared memory. To the rest the pointer is unknown.
static void map_to_block(const Operation *operation) {
    Engine *engine = operation->engine;
    KernelRun *run = engine->launch->run;
    run->uses_cluster = run->has_exact_sync = true;
    run->is_complete = false;
    if (!engine->script || !operation->count) {
        Value *result = &operation->call->result;
        *result = value_unknown(engine, operation->call->function->return_type, NULL);
        Region *region = region_edit(engine, pointer_region(engine, result->term, NULL));
        if (region)
            region->is_per_thread = true; // which keeps it out of the search for races
        return;
    }
    Term distance = term_subtract(engine->terms, operation->count, cluster_rank(engine));
    operation->call->result =
        value_of(term_add(engine->terms, operation->source,
                          term_scale(engine->terms, distance, 1 << BLOCK_WINDOW_BITS)));
}

static void arrive(const Operation *operation) {
    operation->engine->launch->run->uses_cluster = true;
    add_ordering_step(operation, (Step){.kind = STEP_CLUSTER_ARRIVE});
}

static void wait(const Operation *operation) {
    add_ordering_step(operation, (Step){.kind = STEP_CLUSTER_WAIT});
}

static void synchronize(const Operation *operation) {
    arrive(operation);
    add_step(operation, (Step){.kind = STEP_CLUSTER_WAIT});
}

static void mark_grid(const Operation *operation) {
    Engine *engine = operation->engine;
    KernelRun *run = engine->launch->run;
    GridWait point = {run->accesses.count, operation->call->site, engine->state.guard,
                      engine->state.phases[SCOPE_BLOCK]};
    if (engine->muted)
        return;
    if (text_ends_with(operation->call->function->name, "Synchronize"))
        PUSH(engine->arena, &run->grid_waits, point);
    else
        PUSH(engine->arena, &run->triggers, point);
}

#define CLUSTER "cooperative_groups::cluster_group::"

const OperationRow cluster_rows[] = {
    {CLUSTER "sync", "", synchronize},
    {CLUSTER "barrier_arrive cuda::ptx::barrier_cluster_arrive __cluster_barrier_arrive*", "",
     arrive},
    {CLUSTER "barrier_wait cuda::ptx::barrier_cluster_wait __cluster_barrier_wait", "", wait},
    {CLUSTER "map_shared_rank __cluster_map_shared_rank", "sc", map_to_block},
    {CLUSTER "@(block_rank|thread_rank|num_blocks|num_threads|size) "
             "cuda::ptx::get_sreg_cluster_?(n)ctarank __clusterRelativeBlockRank "
             "__clusterSizeInBlocks",
     "", give_number},
    {CLUSTER
     "@(block_index|dim_blocks) cuda::ptx::get_sreg_@(cluster_?(n)ctaid|?(n)clusterid)_[xyz]",
     "", give_coordinates},
    {"cudaGridDependencySynchronize cudaTriggerProgrammaticLaunchCompletion", "", mark_grid},
    {0},
};
