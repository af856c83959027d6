// The `launch` verb: turns cudaLaunchKernel and its kin into a launch like any other.
#include "models/table/perform.h"

#include "engine/model.h"

enum {
    KERNEL,
    GRID,
    BLOCK,
    SHARED_BYTES,
    STREAM,
    ARGUMENTS,
    COOPERATIVE,
};

// Of cudaLaunchAttributeID
enum {
    COOPERATIVE_ATTRIBUTE = 2,
    CLUSTER_ATTRIBUTE = 4,
    SERIALIZATION_ATTRIBUTE = 6,
    PROGRAMMATIC_EVENT_ATTRIBUTE = 7,
    COMPLETION_EVENT_ATTRIBUTE = 12,
};

static const char *const axes[] = {"x", "y", "z"};

static IrFunction *kernel_at(Engine *engine, Term pointer) {
    if (!pointer)
        return NULL;
    Targets targets;
    pointer_targets(engine, pointer, &targets);
    return targets.count == 1 ? targets.items[0].function : NULL;
}

static Value or_unknown(Engine *engine, Operand operand, const char *name) {
    Value value = operand.argument.value;
    return value.term ? value : value_unknown(engine, engine->unit->unsigned_type, name);
}

// Where the host holds the kernel's argument, and as which type.
static Operand argument_address(const Performance *performance, const IrVariable *parameter,
                                size_t index) {
    Engine *engine = performance->engine;
    const Expression *arguments = &performance->effect->operands[ARGUMENTS];
    if (arguments->kind == EXPRESSION_REST) {
        Expression one = {EXPRESSION_PARAMETER, .number = arguments->number + (int64_t)index};
        return operand_evaluate(engine, performance->call, &one);
    }
    IrType *type = ir_pointer_to(engine->unit, parameter->type);
    Term table = perform_term(performance, ARGUMENTS);
    if (!table)
        return (Operand){0};
    Term slot = term_offset(engine->terms, table, (int64_t)index * type->size);
    return (Operand){{memory_read(engine, slot, type), NULL}, type};
}

static Value read_argument(Engine *engine, const IrVariable *parameter, Operand address) {
    const IrType *type = operand_pointee(address);
    Value value = address.argument.value;
    if (value.term && (parameter->by_value || (type && type->kind == TYPE_ARRAY)))
        return value;
    if (!value.term || !type || !ir_is_scalar(type) ||
        pointer_space(engine, value.term) == SPACE_DEVICE)
        return value_unknown(engine, parameter->type, parameter->name);
    return memory_read(engine, value.term, type);
}

// A node runs later, when the memory that it is given may hold anything.
static void expose_memory(Engine *engine, const IrVariable *parameter, Term argument) {
    const Region *own = parameter->by_value ? pointer_region(engine, argument, NULL) : NULL;
    Regions reached = argument ? memory_reach(engine, argument) : (Regions){0};
    EACH(region, &reached)
        if (*region != own)
            memory_expose(engine, (*region)->base);
}

static void read_arguments(const Performance *performance, Launch *launch) {
    Engine *engine = performance->engine;
    launch->count = launch->kernel->parameters.count;
    Value *arguments = NEW_ARRAY(engine->arena, Value, launch->count);
    for (size_t index = 0; index < launch->count; index++) {
        const IrVariable *parameter = launch->kernel->parameters.items[index];
        arguments[index] =
            read_argument(engine, parameter, argument_address(performance, parameter, index));
    }
    for (size_t index = 0; performance->is_node && index < launch->count; index++)
        expose_memory(engine, launch->kernel->parameters.items[index], arguments[index].term);
    launch->arguments = arguments;
}

static Term member_term(const Engine *engine, Operand record, const char *name) {
    return operand_member(engine, record, name).argument.value.term;
}

static Verdict is_nonzero(const Engine *engine, Term flag) {
    return flag ? state_decide(engine, term_not(engine->terms,
                                                term_equal(engine->terms, flag, engine->zero)))
                : MAYBE;
}

static void read_attribute(Engine *engine, Operand attribute, Launch *launch, TermList *events) {
    Term id = member_term(engine, attribute, "id");
    Operand value = operand_member(engine, attribute, "val");
    if (!value.type) // the driver's name for it
        value = operand_member(engine, attribute, "value");
    if (!term_is_constant(id)) {
        launch->is_cooperative = MAYBE;
    } else if (id->value == COOPERATIVE_ATTRIBUTE) {
        launch->is_cooperative = is_nonzero(engine, member_term(engine, value, "cooperative"));
    } else if (id->value == SERIALIZATION_ATTRIBUTE) {
        Term allowed = member_term(engine, value, "programmaticStreamSerializationAllowed");
        launch->may_start_early = allowed && is_nonzero(engine, allowed) != NEVER;
    } else if (id->value == CLUSTER_ATTRIBUTE) {
        for (size_t axis = 0; axis < COUNT_OF(axes); axis++)
            launch->cluster[axis] =
                member_term(engine, operand_member(engine, value, "clusterDim"), axes[axis]);
    } else if (id->value == PROGRAMMATIC_EVENT_ATTRIBUTE ||
               id->value == COMPLETION_EVENT_ATTRIBUTE) {
        const char *name =
            id->value == COMPLETION_EVENT_ATTRIBUTE ? "launchCompletionEvent" : "programmaticEvent";
        PUSH(engine->arena, events,
             member_term(engine, operand_member(engine, value, name), "event"));
    }
}

// Returns the events that the launch records.
static TermList read_attributes(const Performance *performance, Launch *launch) {
    Engine *engine = performance->engine;
    TermList events = {0};
    const Effect *effect = api_effect(engine, performance->call->function, VERB_ATTRIBUTES);
    if (!effect)
        return events;
    Operand array = operand_evaluate(engine, performance->call, &effect->operands[0]);
    Term count = api_operand(engine, performance->call, VERB_ATTRIBUTES, 1).value.term;
    if (term_is_constant(count) && count->value <= MAX_LISTED)
        for (int64_t index = 0; index < count->value; index++)
            read_attribute(engine, operand_element(engine, array, index), launch, &events);
    else
        launch->is_cooperative = MAYBE;
    return events;
}

// The driver takes six numbers where the runtime takes two of dim3.
static Value read_extent(const Performance *performance, size_t shape, size_t axis) {
    Engine *engine = performance->engine;
    Operand extent = operand_member(engine, performance->operands[shape], axes[axis]);
    if (!extent.argument.value.term)
        extent.argument = api_operand(engine, performance->call, VERB_DIMENSIONS,
                                      (shape - GRID) * COUNT_OF(axes) + axis);
    return or_unknown(engine, extent, shape == GRID ? "grid" : "block");
}

void verb_launch(Performance *performance) {
    Engine *engine = performance->engine;
    const Operand *operands = performance->operands;
    Term cooperative = perform_term(performance, COOPERATIVE);
    Launch *launch = NEW(engine->arena, Launch);
    *launch = (Launch){.node = performance->call->node,
                       .kernel = kernel_at(engine, perform_term(performance, KERNEL)),
                       .site = performance->call->site,
                       .addresses = perform_term(performance, ARGUMENTS),
                       .shared_bytes = or_unknown(engine, operands[SHARED_BYTES], "shared bytes"),
                       .stream = or_unknown(engine, operands[STREAM], "stream"),
                       .is_cooperative = cooperative ? is_nonzero(engine, cooperative) : NEVER};
    if (performance->is_node) { // whose attributes are set later
        launch->stream = value_of(performance->stream);
        launch->is_cooperative = MAYBE;
    }
    for (size_t axis = 0; axis < COUNT_OF(axes); axis++) {
        launch->grid[axis] = read_extent(performance, GRID, axis);
        launch->block[axis] = read_extent(performance, BLOCK, axis);
    }
    TermList events = read_attributes(performance, launch);
    if (launch->kernel)
        read_arguments(performance, launch);
    if (launch->kernel || !performance->is_node)
        engine_launch(engine, launch, NULL, NULL);
    for (size_t index = 0; !launch->kernel && index < performance->call->count; index++)
        if (performance->call->arguments[index].term != launch->stream.term)
            memory_expose(engine, performance->call->arguments[index].term);
    performance->stream = launch->stream.term;
    EACH(event, &events)
        streams_record(engine, perform_work(performance), *event);
}
