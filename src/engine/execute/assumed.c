// A kernel that nothing in the file launches is still worth checking, so a launch is made up for
// it. Its arguments are opaque. So are its extents along the axes that it reads, and the others are
// 1.
#include "engine/execute/executor.h"

#include "base/text.h"

typedef struct {
    Engine *engine;
    Map visited;
    bool reads[BUILTIN_COUNT];
} AxisSearch;

static void find_builtins(const IrNode *node, void *context) {
    AxisSearch *search = context;
    if (node->kind == IR_BUILTIN)
        search->reads[node->builtin] = true;
    if (node->kind != IR_FUNCTION || map_get_pointer(&search->visited, node->function))
        return;
    map_put_pointer(search->engine->arena, &search->visited, node->function, node);
    IrFunction *function = ir_definition(search->engine->unit, node->function);
    search->reads[BUILTIN_THREAD_INDEX] |=
        text_starts_with(function->name, "cooperative_groups::") ||
        text_starts_with(function->name, "cub::");
    ir_walk(ir_body(search->engine->unit, function->device_twin ? function->device_twin : function),
            find_builtins, search);
}

// A kernel that never asks where it is along an axis is taken to be launched without that axis.
static Value extent_of(Engine *engine, const AxisSearch *search, int index, int64_t most) {
    const char *name = engine->unit->language->builtins[BUILTIN_BLOCK_SIZE + index];
    bool is_used = search->reads[index] || search->reads[BUILTIN_BLOCK_SIZE + index];
    return value_of(is_used ? term_unknown(engine, (Range){1, most}, name) : engine->one);
}

// What is known of the block in a launch that was not run.
typedef struct {
    int64_t extents[3]; // where they are constants; otherwise 0
    int64_t earlier_threads;
} KnownBlock;

static KnownBlock *known_block(const Engine *engine, const IrFunction *kernel) {
    return unit_attachment(engine, kernel, sizeof(KnownBlock));
}

void launch_postpone(Engine *engine, const Launch *launch) {
    KnownBlock *known = known_block(engine, launch->kernel);
    PUSH(engine->unit->arena, &engine->world->analysis->skipped, launch->kernel);
    known->earlier_threads = launch->earlier_threads;
    for (int axis = 0; axis < 3; axis++) {
        Term extent = launch->block[axis].term;
        known->extents[axis] = term_is_constant(extent) ? extent->value : 0;
    }
}

void launch_assumed(Engine *engine, IrFunction *kernel) {
    AxisSearch search = {.engine = engine};
    find_builtins(&(IrNode){.kind = IR_FUNCTION, .function = kernel}, &search);
    Value *arguments = NEW_ARRAY(engine->arena, Value, kernel->parameters.count);
    for (size_t index = 0; index < kernel->parameters.count; index++)
        arguments[index] = unknown_argument(engine, kernel->parameters.items[index]);
    Launch launch = {.kernel = kernel,
                     .stream = value_of(engine->zero),
                     .arguments = arguments,
                     .count = kernel->parameters.count,
                     .is_assumed = true,
                     .earlier_threads = known_block(engine, kernel)->earlier_threads};
    for (int axis = 0; axis < 3; axis++) {
        launch.block[axis] =
            extent_of(engine, &search, BUILTIN_THREAD_INDEX + axis,
                      kernel->max_threads ? kernel->max_threads : MAX_BLOCK_THREADS);
        if (known_block(engine, kernel)->extents[axis])
            launch.block[axis] = value_constant(engine, known_block(engine, kernel)->extents[axis]);
        launch.grid[axis] = extent_of(engine, &search, BUILTIN_BLOCK_INDEX + axis,
                                      axis ? MAX_BLOCKS_IN_Y : INT32_MAX);
    }
    engine_launch(engine, &launch, NULL, NULL);
}
