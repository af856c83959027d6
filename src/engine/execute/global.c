// Variables with static storage. Each gets its region when the run first meets it. It holds what
// its initializer gives only if nothing can have changed it by then: neither code that runs before
// `main`, nor the functions of this file that other files can call. No run can tell that it has
// read every file of a program, so a variable that another file may set before `main` is unknown.
#include "engine/execute/executor.h"

typedef struct {
    IrUnit *unit;
    Map visited, changed;
    const IrNode *root;   // the initializer being searched, which may set its own variable
    const IrNode *loaded; // the address under the last load
    VECTOR(const IrNode *) pending;
    bool crosses_files, is_done;
    bool leaves_file; // the code names a function of the user's that its file does not define
} ChangedGlobals;

static void find_change(const IrNode *node, void *context) {
    ChangedGlobals *search = context;
    Arena *arena = search->unit->arena;
    if (node->kind == IR_LOAD) {
        search->loaded = ir_operand(node, 0);
    } else if (node->kind == IR_VARIABLE && node->variable->space != SPACE_STACK &&
               node != search->loaded && node->variable->initializer != search->root) {
        map_put_pointer(arena, &search->changed, node->variable, node);
    } else if (node->kind == IR_FUNCTION && !map_get_pointer(&search->visited, node->function)) {
        map_put_pointer(arena, &search->visited, node->function, node);
        IrFunction *function = node->function;
        search->leaves_file |= function->foreign || (!function->is_library && !function->is_model &&
                                                     !ir_body(search->unit, function));
        PUSH(arena, &search->pending,
             ir_body(search->unit, search->crosses_files
                                       ? ir_definition(search->unit, node->function)
                                       : node->function));
    }
}

static bool changes(ChangedGlobals *search, const IrVariable *variable) {
    search->is_done = true;
    while (search->pending.count) {
        search->root = search->pending.items[--search->pending.count];
        ir_walk(search->root, find_change, search);
    }
    return map_get_pointer(&search->changed, variable);
}

static bool is_changed_at_startup(Engine *engine, const IrVariable *variable) {
    static const char key;
    ChangedGlobals *search = unit_attachment(engine, &key, sizeof(ChangedGlobals));
    IrUnit *unit = search->unit = engine->unit;
    search->crosses_files = true;
    if (!search->is_done)
        EACH(code, &unit->startup)
            PUSH(unit->arena, &search->pending, *code);
    return changes(search, variable);
}

static bool is_changed_by_exports(Engine *engine, const IrVariable *variable) {
    static const char key;
    ChangedGlobals *search = unit_attachment(engine, &key, sizeof(ChangedGlobals));
    IrUnit *unit = search->unit = engine->unit;
    if (!search->is_done)
        EACH(function, &unit->functions)
            if (!(*function)->is_internal && !(*function)->is_main && !(*function)->is_kernel)
                PUSH(unit->arena, &search->pending, ir_body(unit, *function));
    return changes(search, variable);
}

static bool may_be_set_out_of_view(Engine *engine, const IrVariable *variable) {
    static const char key;
    if (variable->is_internal || variable->space != SPACE_STATIC)
        return false;
    if (variable->is_foreign || variable->is_announced)
        return true;
    ChangedGlobals *search = unit_attachment(engine, &key, sizeof(ChangedGlobals));
    IrUnit *unit = search->unit = engine->unit;
    if (!search->is_done)
        EACH(function, &unit->functions)
            PUSH(unit->arena, &search->pending, ir_body(unit, *function));
    // One that its own file gives no value is there for another to set.
    bool is_given_value = changes(search, variable) || variable->initializer;
    return search->leaves_file || !is_given_value;
}

// Runs a global's initializer apart from the current path, and makes what it leaves behind the
// contents that its regions have always had.
static void initialize(Engine *outer, const Region *region) {
    Frame frame = {.depth = outer->run->frame->depth};
    Engine *engine = engine_nested(
        outer,
        (Run){.frame = &frame, .initializing = region, .steps_left = outer->run->steps_left});
    engine->state = (State){.guard = engine->one, .facts = engine->one};
    memory_zero(engine, region->base, NULL);
    execute(engine, region->variable->initializer);
    for (size_t id = region->id; id < engine->regions->count; id++) {
        Region *made = region_edit(engine, engine->regions->items[id]);
        made->upkeep->initial = contents_in(engine, &engine->state, made);
        made->is_preset = made->is_escaped = true;
    }
    outer->run->steps_left = engine->run->steps_left;
    outer->world->epoch++;
}

static bool has_initial_value(Engine *engine, const IrVariable *variable) {
    if (variable->is_extern || variable->space == SPACE_SHARED)
        return false;
    if (variable->is_const)
        return variable->initializer;
    if (!engine->entry || !engine->entry->is_main || engine->world->internals_exposed ||
        is_changed_at_startup(engine, variable) || may_be_set_out_of_view(engine, variable))
        return false;
    return !engine->world->globals_exposed || (variable->is_internal && !variable->is_foreign &&
                                               !is_changed_by_exports(engine, variable));
}

static const Region *dynamic_shared(Engine *engine, Region model) {
    Launch *launch = engine->run->device->launch;
    if (!launch->dynamic_shared) {
        model.size = launch->shared_bytes;
        model.alignment = 16;
        launch->dynamic_shared = region_create(engine, model);
    }
    return launch->dynamic_shared;
}

// Without separate compilation, other files reach a device variable only through this file's
// functions.
static bool is_private_to_file(Engine *engine, const IrVariable *variable) {
    return space_is_device_only(variable->space) && !variable->is_extern &&
           !variable->is_announced && engine->unit->job->language != LANGUAGE_FORTRAN &&
           !engine->unit->job->build.relocatable && !is_changed_by_exports(engine, variable);
}

const Region *region_of_global(Engine *engine, IrVariable *variable) {
    const Region *region = map_get_pointer(&engine->world->global_regions, variable);
    if (region)
        return region;
    Region model = variable_model(engine, variable);
    model.is_preset = true;
    if (variable->space == SPACE_SHARED && variable->is_extern && engine->launch)
        return dynamic_shared(engine, model);

    region = region_create(engine, model);
    map_put_pointer(engine->arena, &engine->world->global_regions, variable, region);
    if (!variable->is_const && variable->space != SPACE_SHARED)
        PUSH(engine->arena, &engine->world->globals, region);
    region->upkeep->is_private = is_private_to_file(engine, variable);
    if (has_initial_value(engine, variable))
        initialize(engine, region);
    return region;
}

Term global_address(const Engine *engine, IrVariable *variable) {
    Engine copy = *engine;
    return region_of_global(&copy, variable)->base;
}
