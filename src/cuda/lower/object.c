// Does what implicit constructors, assignments and destructors do, which libclang does not show:
// member by member, calling those that have code of their own.
#include "cuda/lower/body.h"

// The address of one element, inside a loop over all of an array's.
static IrNode *element_at(Body *body, const IrNode *array, const IrNode *index) {
    return emit_element(body, emit_decay(body, emit_again(body, array)), emit_again(body, index));
}

// A library's class is left to its model, even where its special member is implicit.
static IrFunction *special_function(Body *body, IrType *type, SpecialMember special) {
    Lowering *lowering = body->lowering;
    CXCursor method = record_written(lowering, type, special);
    if (cursor_exists(method))
        return record_special_function(lowering, type, method);
    if (!type->is_library || type->fields.count)
        return NULL;
    const Cursors *methods = record_methods(lowering, type);
    EACH(candidate, methods)
        if (record_special_kind(*candidate) == special)
            return function_of(lowering, *candidate);
    if (special == SPECIAL_DEFAULT) // a template, as std::unique_ptr's is
        return function_invent_special(lowering, type, ROLE_CONSTRUCTOR);
    bool moves = special == SPECIAL_MOVE || special == SPECIAL_MOVE_ASSIGNMENT;
    return moves ? special_function(body, type, special - 1) : NULL;
}

void object_set_type(Body *body, IrNode *block, const IrNode *target) {
    if (!target->type->element->is_polymorphic)
        return;
    IrNode *node = emit_statement(body, IR_SET_TYPE, emit_again(body, target));
    node->measured = target->type->element;
    emit(body, block, node);
}

void object_default_member(Body *body, IrNode *block, const IrNode *record,
                           const RecordMember *member) {
    CXCursor initializer = record_default_initializer(body->lowering, member);
    if (cursor_exists(initializer)) {
        IrNode *outer = body->self;
        body->self = emit_again(body, record);
        cxx_initialize_member(body, block, record, member, initializer);
        body->self = outer;
    } else if (!record->type->element->is_union) {
        object_default(body, block, emit_field(body, record, member->field));
    }
}

void object_default(Body *body, IrNode *block, const IrNode *target) {
    IrType *type = target->type->element;
    if (!record_does_work(body->lowering, type, SPECIAL_DEFAULT))
        return;
    if (type->kind == TYPE_ARRAY) {
        IrNode *index = NULL;
        IrNode *count = emit_integer(body, body->unit->size_type, type->count);
        IrNode *inside = emit_counted_loop(body, block, count, &index);
        object_default(body, inside, element_at(body, target, index));
        return;
    }
    IrFunction *constructor = special_function(body, type, SPECIAL_DEFAULT);
    if (constructor) {
        emit(body, block,
             cxx_call_with(body, constructor, emit_again(body, target), (IrNodes){0}, NULL).node);
        return;
    }
    const RecordMembers *members = record_members(body->lowering, type);
    EACH(member, members)
        object_default_member(body, block, target, member);
    object_set_type(body, block, target);
}

void object_value_initialize(Body *body, IrNode *block, const IrNode *target) {
    IrType *type = target->type->element, *inner = type_innermost(type);
    if (ir_is_scalar(type)) {
        emit(body, block, emit_store(body, target, emit_zero(body, type)));
        return;
    }
    if (inner->kind != TYPE_RECORD ||
        !cursor_exists(record_written(body->lowering, inner, SPECIAL_DEFAULT))) {
        IrNode *zero = emit_statement(body, IR_ZERO, emit_again(body, target));
        zero->measured = type;
        emit(body, block, zero);
    }
    object_default(body, block, target);
}

static void call_copier(Body *body, IrNode *block, IrFunction *function, const IrNode *target,
                        IrNode *source) {
    IrNodes arguments = {0};
    if (function->parameters.count && function->parameters.items[0]->by_value) {
        IrNode *steps = emit_statement(body, IR_SEQUENCE, NULL);
        IrNode *copy = temporary_address(body, target->type->element);
        object_copy(body, steps, copy, source, SPECIAL_COPY);
        source = temporary_finish(body, steps, copy, NULL).node;
    }
    PUSH(body->scratch, &arguments, source);
    Operand call = cxx_call_with(body, function, emit_again(body, target), arguments, NULL);
    emit(body, block, operand_effects(body, call));
}

void object_copy_members(Body *body, IrNode *block, const IrNode *target, const IrNode *source,
                         SpecialMember special) {
    const RecordMembers *members = record_members(body->lowering, target->type->element);
    EACH(member, members)
        if (!member->is_bit_field)
            object_copy(body, block, emit_field(body, target, member->field),
                        emit_field(body, source, member->field), special);
    if (special == SPECIAL_COPY || special == SPECIAL_MOVE)
        object_set_type(body, block, target);
}

void object_copy(Body *body, IrNode *block, const IrNode *target, IrNode *source,
                 SpecialMember special) {
    IrType *type = target->type->element;
    if (ir_is_scalar(type) || !record_does_work(body->lowering, type, special)) {
        IrNode *copy =
            emit_node(body, IR_COPY, body->unit->void_type, source, emit_again(body, target));
        copy->measured = type;
        emit(body, block, copy);
        return;
    }
    IrFunction *function = type->kind == TYPE_RECORD ? special_function(body, type, special) : NULL;
    if (function) {
        call_copier(body, block, function, target, source);
        return;
    }
    source = temporary_keep(body, block, source);
    if (type->kind == TYPE_RECORD) {
        object_copy_members(body, block, target, source, special);
        return;
    }
    IrNode *index = NULL;
    IrNode *count = emit_integer(body, body->unit->size_type, type->count);
    IrNode *inside = emit_counted_loop(body, block, count, &index);
    object_copy(body, inside, element_at(body, target, index), element_at(body, source, index),
                special);
}

// The last element goes first.
void object_destroy_elements(Body *body, IrNode *block, const IrNode *first, IrNode *count) {
    IrUnit *unit = body->unit;
    IrType *size = unit->size_type;
    IrNode *done = NULL;
    IrNode *inside = emit_counted_loop(body, block, emit_again(body, count), &done);
    IrNode *last =
        ir_binary(unit, OP_SUBTRACT, size, count, emit_integer(body, size, 1), body->here);
    IrNode *index = ir_binary(unit, OP_SUBTRACT, size, last, done, body->here);
    object_destroy(body, inside, emit_element(body, emit_again(body, first), index));
}

void object_destroy(Body *body, IrNode *block, const IrNode *target) {
    IrFunction *destructor = record_destructor(body->lowering, target->type->element);
    if (destructor && target->type->element->kind == TYPE_ARRAY)
        object_destroy_elements(
            body, block, emit_decay(body, emit_again(body, target)),
            emit_integer(body, body->unit->size_type, target->type->element->count));
    else if (destructor)
        emit(body, block,
             ir_add(body->unit, ir_call(body->unit, destructor, body->here),
                    emit_again(body, target)));
}

void object_defer_destroy(Body *body, IrNode *block, const IrNode *target) {
    IrNode steps = {.kind = IR_SEQUENCE};
    object_destroy(body, &steps, target);
    if (steps.operands.count)
        emit(body, block, emit_statement(body, IR_DEFER, steps.operands.items[0]));
}
