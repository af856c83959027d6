// Calls. Each is first offered to the models. Otherwise the function's body is run in place, in a
// frame of its own, so the callee sees the caller's real values and no summaries are needed. A call
// through a pointer runs each possible target under its condition. A call that cannot be followed
// is handed to unfollowed.c.
#include "engine/execute/executor.h"

Value function_address(Engine *engine, IrFunction *function) {
    bool on_host = is_host_code(engine) && !function->is_kernel;
    // Each file has its own copy of a kernel template's instance, and they are one kernel.
    function = ir_definition(engine->unit, function);
    bool is_named = function->is_kernel && function->link_name;
    const uint64_t key[] = {is_named ? function->link_name : (uintptr_t)function, on_host};
    Term address = map_get(&engine->world->functions, key, sizeof key);
    if (!address) {
        if (on_host)
            keep_for_later(engine, function);
        address = term_symbol(engine->terms, (Symbol){.name = function->name,
                                                      .depends = DEPENDS_OPAQUE | DEPENDS_ADDRESS,
                                                      .range = {1, INT64_MAX / 2},
                                                      .function = function,
                                                      .on_host = on_host});
        map_put(engine->arena, &engine->world->functions, key, sizeof key, address);
    }
    return value_of(address);
}

static IrType *table_pointer(Engine *engine) {
    return ir_pointer_to(engine->unit, engine->unit->void_type);
}

// An object's first word points to a region that stands for its class's table of virtual functions,
// on the side that built the object. Calls through its other bases are left unknown.
void set_dynamic_type(Engine *engine, Term address, IrType *type, Site site) {
    if (!address)
        return;
    EACH(field, &type->fields)
        if ((*field)->is_base && (*field)->offset && (*field)->type->is_polymorphic)
            memory_write(engine, term_offset(engine->terms, address, (*field)->offset),
                         table_pointer(engine), (Value){0});
    keep_methods_for_later(engine, type);
    const Region *table =
        region_create(engine, (Region){.kind = REGION_LITERAL,
                                       .space = engine->launch ? SPACE_CONSTANT : SPACE_STATIC,
                                       .element = type,
                                       .site = site.caller ? *site.caller : site,
                                       .is_virtual_table = true,
                                       .is_preset = true});
    memory_write(engine, address, table_pointer(engine), value_of(table->base));
}

static bool overrides(const IrFunction *method, const IrFunction *base) {
    EACH(overridden, &method->overrides)
        if (ir_same_function(*overridden, base))
            return true;
    return ir_same_function(method, base);
}

// The method that a virtual call runs, or NULL if the object's type is not known.
static IrFunction *dispatch(Engine *engine, const Call *call) {
    IrType *type = table_pointer(engine);
    Value pointer = effect_load(engine, call, call->self, type);
    const Region *table = pointer_region(engine, pointer.term, NULL);
    if (!table || !table->is_virtual_table)
        return NULL;
    effect_load(engine, call, pointer, type);
    const IrFunctions *methods = ir_methods(engine->unit, table->element);
    IrFunction *found = NULL;
    EACH(method, methods)
        if ((overrides(*method, call->function) ||
             ((*method)->role == ROLE_DESTRUCTOR && call->function->role == ROLE_DESTRUCTOR)) &&
            (!found || overrides(*method, found)))
            found = *method;
    return found;
}

static void resolve_virtual(Engine *engine, Call *call) {
    IrFunction *method = dispatch(engine, call);
    call->is_unresolved = !method;
    call->function = method ? method : call->function;
}

static void bind(Engine *engine, IrVariable *parameter, Value value) {
    if (!parameter)
        return;
    if (!value.term)
        value = value_unknown(engine, parameter->type, parameter->name);
    // A kernel's threads each get a copy of a record.
    if (parameter->by_value && engine->run->frame->function->is_kernel) {
        IrType *type = parameter->type->element;
        const Region *own =
            region_create(engine, (Region){.kind = REGION_VARIABLE,
                                           .space = SPACE_LOCAL,
                                           .size = value_constant(engine, type->size),
                                           .alignment = type->alignment,
                                           .element = type,
                                           .name = parameter->name,
                                           .site = engine_site(engine, parameter->location)});
        memory_copy_object(engine, own->base, value.term, type, NULL);
        value = value_of(own->base);
    }
    if (variable_is_register(parameter)) {
        slot_set(engine, variable_slot(engine, parameter), value);
        return;
    }
    variable_begin(engine, parameter, (Value){0});
    memory_write(engine, variable_read(engine, parameter).term, parameter->type, value);
}

bool was_entered(const Analysis *analysis, const IrFunction *function) {
    return map_get_pointer(&analysis->entered, function);
}

bool was_entered_at(const Analysis *analysis, Location definition) {
    const uintptr_t key[] = {(uintptr_t)definition.file, definition.offset};
    return map_get(&analysis->entered, key, sizeof key);
}

void keep_for_later(Engine *engine, IrFunction *function) {
    Analysis *analysis = engine->world->analysis;
    if (!function->is_library && !function->is_model && !was_entered(analysis, function))
        PUSH(engine->unit->arena, &analysis->skipped, function);
}

void keep_methods_for_later(Engine *engine, IrType *type) {
    if (!is_host_code(engine) || type->is_library)
        return;
    const IrFunctions *methods = ir_methods(engine->unit, type);
    EACH(method, methods)
        if ((*method)->is_virtual || (*method)->role == ROLE_CALL_OPERATOR)
            keep_for_later(engine, *method);
}

static void note_entry(Engine *engine, IrFunction *function) {
    Map *entered = &engine->world->analysis->entered;
    const uintptr_t key[] = {(uintptr_t)function->location.file, function->location.offset};
    map_put_pointer(engine->unit->arena, entered, function, function);
    if (!function->foreign)
        map_put(engine->unit->arena, entered, key, sizeof key, function);
}

IrFunction *version_to_run(const Engine *engine, IrFunction *function) {
    return engine->launch && function->device_twin ? function->device_twin : function;
}

void call_body(Engine *engine, Call *call) {
    IrFunction *function = version_to_run(engine, call->function);
    const IrNode *body = ir_body(engine->unit, function);
    // What another file calls back has that file's budget, and so gets a run of its own too.
    if (!engine->muted && !was_entered(engine->world->analysis, call->function) &&
        (function->foreign || !engine->world->is_abroad))
        note_entry(engine, call->function);
    Excursion excursion = excursion_begin(engine, function);
    if (!engine->muted || engine->launch)
        map_put_pointer(engine->arena, &engine->run->entered, function, function);
    Frame *caller = engine->run->frame;
    bool is_entry = !call->site.location.file && !caller->function;
    Frame frame = {.function = function,
                   .caller = caller,
                   .site = is_entry ? NULL : arena_copy(engine->arena, &call->site, sizeof(Site)),
                   .modelled = call->modelled,
                   .depth = caller->depth + 1,
                   .guard = engine->state.guard,
                   .steps_left = engine->run->steps_left,
                   .ends_recursion = call->ends_recursion,
                   .base = caller->end,
                   .end = caller->end + 1 + (uint32_t)function->locals.count};
    engine->run->frame = &frame;
    if (function->is_kernel && engine->run->device)
        engine->run->device->kernel_frame = &frame;

    size_t notable_calls = engine->world->notable_calls;
    size_t first_region = engine->regions->count;
    Mark mark = state_mark(engine);
    for (uint32_t slot = frame.base; slot < frame.end; slot++)
        slot_set(engine, slot, (Value){0});
    bind(engine, function->result, call->result_address);
    bind(engine, function->self, call->self);
    for (size_t index = 0; index < function->parameters.count; index++)
        bind(engine, function->parameters.items[index], call_argument(call, index).value);
    // What `va_arg` gives is not followed.
    for (size_t index = function->parameters.count; index < call->count; index++)
        if (call->arguments[index].term)
            memory_expose(engine, call->arguments[index].term);
    execute(engine, body);

    // Only the result is worth merging.
    frame.end = frame.base + 1;
    arrive_at(engine, &frame.returns);
    if (frame.has_unended)
        variables_end_since(engine, first_region);
    frame.waiting = 0;
    state_rejoin(engine, mark);
    call->result = slot_get(engine, frame.base);
    EACH(parameter, &function->parameters)
        if (!variable_is_register(*parameter))
            variable_end(engine, *parameter);
    engine->run->frame = frame.caller;
    excursion_end(engine, excursion);
    if (engine->world->notable_calls != notable_calls)
        map_put_pointer(engine->unit->arena, &engine->world->analysis->notable, function, function);
}

static void perform(Engine *engine, Call *call) {
    if (!engine->world->analysis->models->call(engine, call))
        (can_enter(engine, call) ? call_body : call_unfollowed)(engine, call);
}

void engine_call(Engine *engine, Call *call) {
    if (!state_is_live(&engine->state))
        return;
    if (!call->is_unresolved)
        call->function = ir_definition(engine->unit, call->function);
    const IrFunction *function = call->function;
    // No rule sees the calls that make up a model, and no budget skips them.
    if (function->is_model) {
        if (engine->run->frame->depth > MAX_MODEL_DEPTH)
            record_gap(engine, GAP_BUDGET, call->site, NULL,
                       "the calls of a model are followed only %d deep", MAX_MODEL_DEPTH);
        else if (ir_body(engine->unit, call->function))
            call_body(engine, call);
        else
            engine->world->analysis->models->call(engine, call);
        return;
    }
    PUBLISH(engine, on_call, call);
    perform(engine, call);
    const IrType *type = function->return_type;
    if (!call->result.term && !function->result && ir_is_scalar(type))
        call->result = value_unknown(engine, type, NULL);
    if (call->result.term && !call->result.origin && function->is_library)
        call->result = value_from(engine, call->result.term, call->node, (Value){0}, (Value){0});
    if (function->is_noreturn)
        state_stop(engine);
    PUBLISH(engine, on_return, call);
}

void engine_destroy(Engine *engine, Term address, IrType *type, Site site) {
    IrFunction *destructor = ir_method(engine->unit, type, ROLE_DESTRUCTOR);
    if (!destructor)
        return;
    Call call = {.function = destructor, .site = site, .self = value_of(address)};
    if (destructor->is_virtual && !destructor->is_library)
        resolve_virtual(engine, &call);
    engine_call(engine, &call);
}

static void take_hidden_argument(Call *call, const IrVariable *parameter, Value *value) {
    if (parameter && call->count) {
        *value = *call->arguments++;
        call->argument_nodes++;
        call->count--;
    }
}

static void call_function(Engine *engine, void *context) {
    Call *call = context;
    take_hidden_argument(call, call->function->result, &call->result_address);
    take_hidden_argument(call, call->function->self, &call->self);
    if (call->node->is_virtual && call->self.term && !call->function->is_library)
        resolve_virtual(engine, call);
    engine_call(engine, call);
}

static void call_nothing_known(Engine *engine, void *call) {
    call_unfollowed(engine, call);
}

// `pointer` is the function's address, or the object of a virtual call.
static Value call_through(Engine *engine, const Call *model, Value pointer) {
    Targets targets;
    pointer_targets(engine, pointer.term, &targets);
    if (engine->launch && pointer.term->kind == TERM_SYMBOL && pointer.term->symbol->on_host)
        effect_access(engine, (Access){.kind = ACCESS_READ,
                                       .side = SIDE_DEVICE,
                                       .site = model->site,
                                       .pointer = pointer});
    Value result = {0};
    for (size_t index = 0; index < targets.count; index++) {
        const Target *target = &targets.items[index];
        Call call = *model;
        call.function = model->function ? model->function : target->function;
        if (target->kind == TARGET_NULL && targets.count > 1)
            continue;
        state_when(engine, target->when, call.function ? call_function : call_nothing_known, &call);
        if (!call.result.term && ir_is_scalar(model->node->type))
            call.result = value_unknown(engine, model->node->type, NULL);
        result = value_choice(engine, target->when, call.result, result);
    }
    return result;
}

Value evaluate_call(Engine *engine, const IrNode *node) {
    Call call = {.node = node,
                 .function = ir_callee(node),
                 .site = engine_site(engine, node->location),
                 .argument_nodes = node->operands.items + 1,
                 .count = node->operands.count - 1,
                 .modelled = engine->run->frame->modelled,
                 .in_assert = engine->run->frame->open_asserts > 0};
    Value pointer = call.function ? (Value){0} : evaluate(engine, node->operands.items[0]);
    call.arguments = evaluate_arguments(engine, call.argument_nodes, call.count);
    if (!state_is_live(&engine->state))
        return (Value){0};
    if (!call.function)
        return call_through(engine, &call,
                            pointer.term ? pointer
                                         : value_unknown(engine, table_pointer(engine), NULL));
    Value self = call_argument(&call, call.function->result != NULL).value;
    if (node->is_virtual && self.term && self.term->kind == TERM_CHOICE)
        return call_through(engine, &call, self);
    call_function(engine, &call);
    return call.result;
}

const Value *evaluate_arguments(Engine *engine, IrNode *const *nodes, size_t count) {
    Value *values = NEW_ARRAY(engine->arena, Value, count);
    for (size_t index = 0; index < count; index++) {
        values[index] = evaluate(engine, nodes[index]);
        if (!values[index].term)
            values[index] = value_of(term_unknown(engine, ANY_INTEGER, NULL));
    }
    return values;
}

Value unknown_argument(Engine *engine, const IrVariable *parameter) {
    if (!parameter)
        return (Value){0};
    Value value = value_unknown(engine, parameter->type, parameter->name);
    if (parameter->type->kind != TYPE_POINTER)
        return value;
    Region *region = region_edit(engine, pointer_region(engine, value.term, NULL));
    region->site.location = parameter->location;
    if (parameter->by_value)
        region->space = SPACE_STACK;
    return value;
}
