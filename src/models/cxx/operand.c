// Reads a model's operands and gives its result, whether they pass by value or by reference.
#include "models/cxx/model.h"

#include "base/text.h"
#include "models/cxx/calls.h"
#include "models/cxx/objects.h"

bool is_member(const Use *use, const char *names) {
    return text_among(use->member, names);
}

Operand operand(const Use *use, size_t index) {
    return index < use->count ? use->operands[index]
                              : (Operand){.type = use->engine->unit->void_type};
}

Operand operand_at(Term address, IrType *type) {
    return (Operand){.type = type, .address = value_of(address)};
}

Operand operand_of(Value value, IrType *type) {
    return (Operand){.type = type, .value = value};
}

Operand operand_unknown(const Use *use, IrType *type) {
    if (ir_is_scalar(type))
        return operand_of(value_unknown(use->engine, type, "value"), type);
    Operand object = temporary(use, type);
    memory_forget(use->engine, object.address.term, NULL);
    return object;
}

Value operand_value(const Use *use, Operand operand) {
    if (operand.value.term)
        return operand.value;
    if (operand.type->kind == TYPE_ARRAY || operand.type->kind == TYPE_FUNCTION)
        return operand.address;
    if (ir_is_scalar(operand.type))
        return effect_load(use->engine, use->call, operand.address, operand.type);
    touch(use, operand.address, operand.node, size_of(use, operand.type), ACCESS_READ,
          running_side(use));
    return value_unknown(use->engine, use->engine->unit->long_type, "value");
}

Term as_real(const Use *use, Term integer) {
    return term_is_constant(integer) ? term_real(use->terms, (double)integer->value)
                                     : term_pure(use->engine, "real", ANY_INTEGER, &integer, 1);
}

Value operand_as(const Use *use, Operand operand, const IrType *type) {
    if (operand.type->kind == TYPE_RECORD || operand.type->kind == TYPE_VOID)
        return value_unknown(use->engine, type, "value");
    Value value = operand_value(use, operand);
    return ir_is_scalar(operand.type) && ir_is_scalar(type)
               ? arithmetic_convert(use->engine, NULL, value, operand.type, type)
               : value;
}

Term integer_operand(const Use *use, size_t index) {
    return operand_as(use, operand(use, index), use->engine->unit->long_type).term;
}

static Value slot_address(const Use *use, Operand object, int64_t offset) {
    return (Value){term_offset(use->terms, object.address.term, offset), object.address.origin};
}

Value slot_read(const Use *use, Operand object, int64_t offset, const IrType *type) {
    return effect_load(use->engine, use->call, slot_address(use, object, offset), type);
}

void slot_write(const Use *use, Operand object, int64_t offset, const IrType *type, Value value) {
    effect_store(use->engine, use->call, slot_address(use, object, offset), type, value);
}

IrType *address_type(const Use *use) {
    return ir_pointer_to(use->engine->unit, use->engine->unit->void_type);
}

Operand temporary(const Use *use, IrType *type) {
    Region *region = region_create(
        use->engine, (Region){.kind = REGION_VARIABLE,
                              .space = use->engine->launch ? SPACE_LOCAL : SPACE_STACK,
                              .size = value_of(type->size ? size_of(use, type) : NULL),
                              .element = type,
                              .site = use->call->site});
    return operand_at(region->base, type);
}

Side running_side(const Use *use) {
    return use->engine->launch ? SIDE_DEVICE : SIDE_HOST;
}

int64_t aligned_for(const IrType *type, int64_t offset) {
    int64_t alignment = type->alignment > 0 ? type->alignment : 1;
    return (offset + alignment - 1) / alignment * alignment;
}

Term size_of(const Use *use, const IrType *type) {
    return term_constant(use->terms, type->size);
}

void touch(const Use *use, Value address, const IrNode *node, Term bytes, AccessKind kind,
           Side side) {
    if (!term_is(bytes, 0))
        effect_touch(use->engine, use->call, (Argument){address, node}, value_of(bytes), kind,
                     side);
}

IrType *return_type(const Use *use) {
    return use->answer->function->return_type;
}

Operand result_object(const Use *use) {
    return (Operand){.type = return_type(use), .address = use->answer->result_address};
}

void give(const Use *use, Value value, const IrType *type) {
    if (use->answer->result_address.term)
        slot_write(use, result_object(use), 0, type, value);
    else if (return_type(use)->kind != TYPE_VOID)
        use->answer->result = value;
}

void give_term(const Use *use, Term term) {
    give(use, value_of(term), use->engine->unit->long_type);
}

void give_number(const Use *use, int64_t number) {
    give_term(use, term_constant(use->terms, number));
}

void give_object(const Use *use, Operand object) {
    IrType *type = return_type(use);
    if (is_handle(type)) {
        use->answer->result = handle_for(use, &object, 1);
    } else if (object.type->kind == TYPE_VOID) {
        give_opaque(use);
    } else if (use->answer->result_address.term) {
        if (object.address.term != use->answer->result_address.term)
            construct(use, result_object(use), &object, 1);
    } else if (type->kind == TYPE_POINTER && object.address.term &&
               (object.type->kind != TYPE_POINTER || ir_same_type(type->element, object.type))) {
        use->answer->result = object.address;
    } else if (type->kind != TYPE_VOID) {
        use->answer->result = operand_as(use, object, type);
    }
}

void give_first(const Use *use) {
    give_object(use, operand(use, 0));
}

void give_address(const Use *use) {
    give(use, operand(use, 0).address, address_type(use));
}

void call_first(const Use *use) {
    give_object(use, invoke(use, operand(use, 0), use->operands + 1, use->count - 1));
}

void give_opaque(const Use *use) {
    IrType *type = return_type(use);
    if (use->answer->result_address.term)
        memory_forget(use->engine, use->answer->result_address.term, size_of(use, type));
    else if (type->kind != TYPE_VOID)
        use->answer->result = value_unknown(use->engine, type, use->call->function->name);
}

void let_go(const Use *use) {
    library_runs_functors(use->engine, use->call);
    engine_lose_callbacks(use->engine, use->call);
    for (size_t index = 0; index < use->count; index++)
        abandon(use, use->operands[index]);
    give_opaque(use);
}
