// Small services of the engine that need neither its memory nor its executor.
#include "engine/internal.h"

#include "base/text.h"

Engine *engine_nested(Engine *outer, Run run) {
    Engine *engine = arena_copy(outer->arena, outer, sizeof *outer);
    engine->run = arena_copy(outer->arena, &run, sizeof run);
    engine->launch = run.device ? run.device->launch : NULL;
    engine->state.guard = engine->state.facts = engine->one;
    engine->world->epoch++;
    return engine;
}

Site engine_site(const Engine *engine, Location location) {
    if (engine->run->frame->modelled)
        return engine->run->frame->modelled->site;
    return (Site){location, engine->run->frame->function, engine->run->frame->site};
}

const Job *running_job(const Engine *engine) {
    const Frame *frame = engine->run->frame;
    while (frame->caller && (!frame->function || frame->function->is_model))
        frame = frame->caller;
    return frame->function && frame->function->foreign ? frame->function->foreign
                                                       : engine->unit->job;
}

bool is_host_code(const Engine *engine) {
    const Region *initializing = engine->run->initializing;
    return !engine->launch && (!initializing || initializing->space == SPACE_STATIC);
}

static void *attachment(Arena *arena, Map *attachments, const void *key, size_t size) {
    void *storage = map_get_pointer(attachments, key);
    if (!storage) {
        storage = arena_allocate(arena, size);
        map_put_pointer(arena, attachments, key, storage);
    }
    return storage;
}

void *engine_attachment(const Engine *engine, const void *key, size_t size) {
    return attachment(engine->arena, &engine->world->attachments, key, size);
}

void *unit_attachment(const Engine *engine, const void *key, size_t size) {
    Analysis *analysis = engine->world->analysis;
    analysis = analysis->rehearses ? analysis->rehearses : analysis;
    return attachment(engine->unit->arena, &analysis->attachments, key, size);
}

void *run_attachment(const Engine *engine, const Launch *launch, const void *key, size_t size) {
    return attachment(engine->arena, &launch->run->attachments, key, size);
}

bool heuristic(const Engine *engine, const char *name) {
    return !text_equal(engine->options->without_heuristic, name);
}

static bool is_device_entry(const IrFunction *function) {
    return function && (function->is_kernel ||
                        (function->on_device && function->owner && function->owner->is_closure));
}

static void add_gap(const Engine *engine, Gap gap, const IrFunction *subject) {
    bool is_lambda = subject->owner && subject->owner->is_closure;
    gap.subject = (Subject){is_lambda ? "the lambda" : subject->name, subject->location};
    if (!gap.location.file)
        gap.location = subject->location;
    if (!subject->is_imported && !subject->foreign && !engine->world->is_abroad &&
        !engine->world->analysis->rehearses)
        ir_add_gap(engine->unit, gap);
}

void record_gap(const Engine *engine, GapKind kind, Site site, const char *cure,
                const char *reason_format, ...) {
    if (engine->script)
        return;
    va_list arguments;
    va_start(arguments, reason_format);
    Gap gap = {.kind = kind,
               .location = site.location,
               .reason = arena_format_list(engine->arena, reason_format, arguments),
               .cure = cure};
    va_end(arguments);
    bool is_placed = false;
    for (const Site *outer = &site; outer; outer = outer->caller) {
        if (is_device_entry(outer->function)) {
            add_gap(engine, gap, outer->function);
            is_placed = true;
        }
    }
    if (!is_placed && (site.function || engine->entry))
        add_gap(engine, gap, site.function ? site.function : engine->entry);
}

void lose_precision(const Engine *engine, const char *reason) {
    record_gap(engine, GAP_PRECISION, engine_site(engine, engine->run->frame->statement), NULL,
               "%s", reason);
}

Argument call_argument(const Call *call, size_t index) {
    if (index >= call->count)
        return (Argument){0};
    return (Argument){call->arguments[index],
                      call->argument_nodes ? call->argument_nodes[index] : NULL};
}

IrType *argument_pointee(Argument argument) {
    if (!argument.node)
        return NULL;
    const IrType *type = ir_without_conversions(argument.node)->type;
    return type->kind == TYPE_POINTER && type->element->kind != TYPE_VOID ? type->element : NULL;
}

bool access_is_certain(const Access *access) {
    return access->is_only_target || !(access->target.when->depends & DEPENDS_OPAQUE);
}
