// Chooses the entry points of a unit and runs each on an engine of its own: `main`, then the host
// functions that nothing calls, then those that no run has entered (callbacks and the code of
// static initializers among them), then kernels that none launched. Whatever device code has still
// not run by then is recorded as a gap.
#include "engine/execute/executor.h"

typedef struct {
    IrUnit *unit;
    const AnalysisOptions *options;
    Analysis analysis;
    Map started, referenced;
    IrFunctions kernels; // those that unentered code mentions
} Driver;

static Term special_address(Engine *engine, const char *name, Range range) {
    return term_symbol(
        engine->terms,
        (Symbol){.name = name, .depends = DEPENDS_OPAQUE | DEPENDS_ADDRESS, .range = range});
}

static Engine *engine_create(Driver *driver, IrFunction *entry) {
    Arena *arena = arena_create();
    World *world = NEW(arena, World);
    *world =
        (World){.analysis = &driver->analysis, .epoch = 1, .kernel_steps_left = ALL_KERNEL_STEPS};
    Run *run = NEW(arena, Run);
    *run = (Run){.frame = NEW(arena, Frame), .steps_left = HOST_STEPS};
    Engine *engine = NEW(arena, Engine);
    *engine = (Engine){.arena = arena,
                       .terms = terms_create(arena),
                       .unit = driver->unit,
                       .options = driver->options,
                       .entry = entry,
                       .other_files = NEW(driver->unit->arena, Strings),
                       .regions = &world->regions,
                       .run = run,
                       .world = world};
    engine->zero = term_constant(engine->terms, 0);
    engine->one = term_constant(engine->terms, 1);
    engine->unset = special_address(engine, "unset", (Range){0, INT64_MAX / 2});
    engine->world->null = special_address(engine, "NULL", (Range){0, 0});
    engine->state = (State){.guard = engine->one, .facts = engine->one};
    for (Check *check = driver->analysis.checks; check->rule; check++)
        check->state = arena_allocate(arena, check->rule->state_size);
    return engine;
}

static void call_from_outside(Engine *engine, IrFunction *function) {
    Value *arguments = NEW_ARRAY(engine->arena, Value, function->parameters.count);
    for (size_t index = 0; index < function->parameters.count; index++)
        arguments[index] = unknown_argument(engine, function->parameters.items[index]);
    engine_call(engine, &(Call){.function = function,
                                .result_address = unknown_argument(engine, function->result),
                                .self = unknown_argument(engine, function->self),
                                .arguments = arguments,
                                .count = function->parameters.count});
}

static bool is_waiting(Driver *driver, IrFunction *function) {
    return (function->is_kernel || !function->on_device) && !function->is_imported &&
           !function->foreign && !was_entered(&driver->analysis, function) &&
           !map_get_pointer(&driver->started, function) && ir_body(driver->unit, function);
}

bool is_in_vain(const IrUnit *unit, const AnalysisOptions *options) {
    return unit->lacks_body && options->needs_every_body;
}

static void start(Driver *driver, IrFunction *function) {
    if (is_in_vain(driver->unit, driver->options))
        return;
    map_put_pointer(driver->unit->arena, &driver->started, function, function);
    Engine *engine = engine_create(driver, function);
    if (function->is_kernel)
        launch_assumed(engine, function);
    else
        call_from_outside(engine, function);
    PUBLISH(engine, on_finish);
    arena_destroy(engine->arena);
}

void engine_rehearse(const Engine *engine, IrFunction *function, const Rule *observer,
                     void *state) {
    Analysis *real = engine->world->analysis;
    Check checks[] = {{.rule = observer}, {0}};
    Driver driver = {engine->unit, engine->options,
                     .analysis = {.models = real->models, .checks = checks, .rehearses = real}};
    Engine *own = engine_create(&driver, function);
    checks[0].state = state;
    int64_t steps = own->run->steps_left = rehearsal_allowance(real, function);
    call_from_outside(own, function);
    real->linked_rehearsal_steps += function->foreign ? steps - own->run->steps_left : 0;
    PUBLISH(own, on_finish);
    arena_destroy(own->arena);
}

static void run_entry(Driver *driver, IrFunction *function) {
    if (is_waiting(driver, function))
        start(driver, function);
}

static void run_exported(Driver *driver) {
    IrFunctions exported = driver->analysis.models->exported(driver->unit);
    EACH(function, &exported)
        if (!(*function)->is_imported && !map_get_pointer(&driver->started, *function) &&
            ir_body(driver->unit, *function))
            start(driver, *function);
}

typedef struct {
    Driver *driver;
    IrFunctions pending;
} References;

static void note_reference(const IrNode *node, void *context) {
    References *references = context;
    Driver *driver = references->driver;
    if (node->kind != IR_FUNCTION || node->function->is_library || node->function->is_imported ||
        map_get_pointer(&driver->referenced, node->function))
        return;
    map_put_pointer(driver->unit->arena, &driver->referenced, node->function, node->function);
    PUSH(driver->unit->arena, node->function->is_kernel ? &driver->kernels : &references->pending,
         node->function);
}

static void find_references(Driver *driver, bool in_entered_too) {
    References references = {.driver = driver};
    driver->referenced = (Map){0};
    EACH(function, &driver->unit->functions)
        if (!(*function)->is_kernel)
            PUSH(driver->unit->arena, &references.pending, *function);
    for (size_t index = 0; index < references.pending.count; index++)
        if (in_entered_too || is_waiting(driver, references.pending.items[index]))
            ir_walk(ir_body(driver->unit, references.pending.items[index]), note_reference,
                    &references);
}

// Running one entry point may add to the list.
static void run_each(Driver *driver, const IrFunctions *functions, bool kernels) {
    for (size_t index = 0; index < functions->count; index++)
        if (functions->items[index]->is_kernel == kernels)
            run_entry(driver, functions->items[index]);
}

// Runs a method of the user's record, or of the one that an array or a pointer leads to.
static void run_method(Driver *driver, IrType *type, IrRole role) {
    while (type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER)
        type = type->element;
    IrFunction *method =
        type->kind == TYPE_RECORD && !type->is_library ? ir_method(driver->unit, type, role) : NULL;
    if (method)
        run_entry(driver, method);
}

static void run_mentioned(const IrNode *node, void *driver) {
    if (node->kind == IR_FUNCTION && !node->function->is_library && !node->function->is_kernel)
        run_entry(driver, node->function);
    if (node->kind == IR_VARIABLE)
        run_method(driver, node->type, ROLE_CALL_OPERATOR);
}

// No call leads to a lambda that a function returns to other files, to what a static variable's
// initializer names, or to that variable's destructor.
static void run_uncalled(Driver *driver) {
    IrUnit *unit = driver->unit;
    for (size_t index = 0; index < unit->functions.count; index++)
        if (unit->functions.items[index]->return_type->is_closure)
            run_method(driver, unit->functions.items[index]->return_type, ROLE_CALL_OPERATOR);
    for (size_t index = 0; index < unit->statics.count; index++) {
        const IrVariable *variable = unit->statics.items[index];
        ir_walk(variable->initializer, run_mentioned, driver);
        run_method(driver, variable->type, ROLE_CALL_OPERATOR);
        run_method(driver, variable->type, ROLE_DESTRUCTOR);
    }
}

static bool misses_kernel(const Driver *driver) {
    EACH(kernel, &driver->unit->coverage.kernels)
        if (kernel->is_compiled && !was_entered_at(&driver->analysis, kernel->subject.location))
            return true;
    return false;
}

static bool takes_lambda(const IrFunction *kernel) {
    EACH(parameter, &kernel->parameters)
        if ((*parameter)->by_value && (*parameter)->type->element->is_closure)
            return true;
    return false;
}

// A template may be instantiated only on a path that no run has taken.
static void run_missed_kernels(Driver *driver) {
    driver->kernels.count = 0;
    find_references(driver, true);
    EACH(kernel, &driver->kernels)
        if (!was_entered_at(&driver->analysis, (*kernel)->location) || takes_lambda(*kernel))
            run_entry(driver, *kernel);
}

static void record_missed_kernels(const Driver *driver) {
    EACH(kernel, &driver->unit->coverage.kernels) {
        Gap gap = {GAP_TEMPLATE, kernel->subject, kernel->subject.location,
                   "nothing in this file instantiates it", "check a file that launches it"};
        if (kernel->is_compiled) {
            gap.kind = GAP_NOT_ENTERED;
            gap.reason = "no launch that cudalint follows leads to it";
            gap.cure = NULL;
        }
        if (!was_entered_at(&driver->analysis, kernel->subject.location))
            ir_add_gap(driver->unit, gap);
    }
}

void engine_run(IrUnit *unit, const AnalysisOptions *options, const Models *models, Check *checks) {
    Driver driver = {unit, options, .analysis = {.models = models, .checks = checks}};
    for (size_t index = 0; index < unit->functions.count; index++)
        if (unit->functions.items[index]->is_main)
            run_entry(&driver, unit->functions.items[index]);
    find_references(&driver, false);
    run_exported(&driver);
    for (size_t index = 0; index < unit->functions.count; index++) {
        IrFunction *function = unit->functions.items[index];
        if (!function->is_kernel && !map_get_pointer(&driver.referenced, function))
            run_entry(&driver, function);
    }
    run_each(&driver, &unit->functions, false);
    run_uncalled(&driver);
    run_each(&driver, &driver.analysis.skipped, false);
    run_each(&driver, &unit->functions, true);
    run_each(&driver, &driver.kernels, true);
    run_each(&driver, &driver.analysis.skipped, true);
    if (misses_kernel(&driver))
        run_missed_kernels(&driver);
    record_missed_kernels(&driver);

    Engine *engine = engine_create(&driver, NULL);
    PUBLISH(engine, on_unit);
    arena_destroy(engine->arena);
}
