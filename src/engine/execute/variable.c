// Automatic variables. A scalar whose address is never taken lives in a slot of the state; any
// other variable is a region, and its slot holds its address.
#include "engine/execute/executor.h"

bool variable_is_register(const IrVariable *variable) {
    return variable->space == SPACE_STACK && !variable->address_taken &&
           ir_is_scalar(variable->type);
}

uint32_t variable_slot(Engine *engine, const IrVariable *variable) {
    uint32_t slot = engine->run->frame->base + 1 + (uint32_t)variable->slot;
    // A global's initializer has temporaries, and no function that lists them.
    if (slot >= engine->run->frame->end)
        engine->run->frame->end = slot + 1;
    return slot;
}

Region variable_model(const Engine *engine, IrVariable *variable) {
    IrType *element = variable->type;
    while (element->kind == TYPE_ARRAY)
        element = element->element;
    int64_t size = variable->type->size;
    return (Region){.kind = REGION_VARIABLE,
                    .space = variable->space,
                    .size = size ? value_constant(engine, size) : (Value){0},
                    .alignment = element->alignment,
                    .element = element,
                    .name = *variable->name ? variable->name : NULL,
                    .variable = variable,
                    .site = {.location = variable->location}};
}

void variable_begin(Engine *engine, IrVariable *variable, Value bytes) {
    uint32_t slot = variable_slot(engine, variable);
    if (variable_is_register(variable)) {
        slot_set(engine, slot,
                 value_of(variable->type->kind == TYPE_POINTER ? engine->unset : NULL));
        return;
    }
    if (variable->type->is_closure)
        keep_methods_for_later(engine, variable->type);
    Region model = variable_model(engine, variable);
    model.space = engine->launch ? SPACE_LOCAL : SPACE_STACK;
    model.size = bytes.term ? bytes : model.size;
    model.site = engine_site(engine, variable->location);
    slot_set(engine, slot, value_of(region_create(engine, model)->base));
}

void variable_end(Engine *engine, const IrVariable *variable) {
    uint32_t slot = variable_slot(engine, variable);
    Term base = slot_get(engine, slot).term;
    slot_set(engine, slot, (Value){0});
    if (variable_is_register(variable) || !base || base->kind != TERM_SYMBOL)
        return;
    slots_set(engine->arena, &engine->state.memory, engine->world->epoch, base->symbol->region->id,
              NULL);
}

void variables_end_since(Engine *engine, size_t first_region) {
    for (size_t id = first_region; id < engine->regions->count; id++) {
        const IrVariable *variable = engine->regions->items[id]->variable;
        if (variable && variable->space == SPACE_STACK)
            slots_set(engine->arena, &engine->state.memory, engine->world->epoch, (uint32_t)id,
                      NULL);
    }
}

Value variable_read(Engine *engine, const IrVariable *variable) {
    uint32_t slot = variable_slot(engine, variable);
    Value value = slot_get(engine, slot);
    if (!value.term) {
        value = value_unknown(engine, variable->type, variable->name);
        slot_set(engine, slot, value);
    }
    value.term = state_simplify(engine, value.term);
    return value;
}

Value variable_address(Engine *engine, const IrNode *node) {
    IrVariable *variable = node->variable;
    if (variable->space != SPACE_STACK) {
        Term base = region_of_global(engine, variable)->base;
        bool is_named = is_host_code(engine) || variable->space == SPACE_SHARED;
        return value_from(engine, base, is_named ? node : NULL, (Value){0}, (Value){0});
    }
    if (variable_is_register(variable))
        return value_unknown(engine, node->type, variable->name);
    // A jump may have passed over the declaration.
    if (!slot_get(engine, variable_slot(engine, variable)).term)
        variable_begin(engine, variable, (Value){0});
    return variable_read(engine, variable);
}
