// Lowers the declarations of variables inside functions.
#include "base/text.h"
#include "cuda/lower/body.h"

// Whether an address is in a temporary, whose life a reference to it then extends.
static bool is_in_temporary(const IrNode *node) {
    if (node->kind == IR_SEQUENCE && node->operands.count)
        return is_in_temporary(node->operands.items[node->operands.count - 1]);
    if (node->kind == IR_SELECT)
        return is_in_temporary(ir_operand(node, 1)) || is_in_temporary(ir_operand(node, 2));
    if (node->kind == IR_FIELD || node->kind == IR_INDEX || node->kind == IR_CONVERT)
        return is_in_temporary(ir_operand(node, 0));
    return node->kind == IR_VARIABLE && !*node->variable->name;
}

// A braced list can bind temporaries to an aggregate's references, and they then last as it does.
static bool holds_references(const IrType *type) {
    EACH(field, &type->fields)
        if ((*field)->is_reference)
            return true;
    return text_equal(type->name, "std::initializer_list");
}

static void initialize(Body *body, IrNode *block, const IrVariable *variable, const IrNode *target,
                       CXCursor initializer) {
    FullExpression outer = temporaries_begin(body);
    IrNode *steps = emit_statement(body, IR_SEQUENCE, NULL);
    bool extends = holds_references(target->type->element) &&
                   cursor_strip(initializer).kind == CXCursor_InitListExpr;
    if (variable->is_reference) {
        IrNode *address = cxx_bind(body, variable->type, initializer);
        extends = is_in_temporary(address);
        emit(body, steps, emit_store(body, target, address));
    } else {
        cxx_initialize(body, steps, target, initializer);
    }
    if (extends)
        temporaries_extend(body, outer, block);
    emit(body, block, extends ? steps : temporaries_end(body, outer, steps));
}

// The bounds of a variable-length array are its declaration's children.
static IrNode *variable_size(Body *body, CXCursor declaration, IrType *type) {
    IrNode *bytes = emit_sizeof(body, type_innermost(type));
    Cursors bounds = cursor_operands(body->scratch, declaration);
    FullExpression outer = temporaries_begin(body);
    EACH(bound, &bounds)
        if (body_type(body, *bound)->kind == TYPE_INTEGER)
            bytes =
                ir_binary(body->unit, OP_MULTIPLY, bytes->type,
                          emit_cast(body, cxx_value(body, *bound), bytes->type), bytes, body->here);
    return temporaries_end_value(body, outer, bytes);
}

static IrNode *declare_automatic(Body *body, IrNode *block, CXCursor declaration) {
    IrVariable *variable = temporary_variable(body, body_type(body, declaration));
    variable->name = cursor_name(body->unit->arena, declaration);
    variable->location = span_of_name(body->lowering, declaration);
    variable_describe(variable, clang_getCursorType(declaration));
    bool is_returned = cursor_same(declaration, body->returned_variable);
    IrNode *target = is_returned ? emit_read(body, body->function->result)
                                 : ir_address(body->unit, variable, variable->location);
    if (!is_returned)
        temporary_declare(body, block, variable);
    if (body->function && variable->type->kind == TYPE_ARRAY && !variable->type->size)
        emit(body, block->operands.items[block->operands.count - 1],
             variable_size(body, declaration, variable->type));
    IrNode *place = variable->is_reference ? emit_read(body, variable) : target;
    body_set_place(body, declaration, place);
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(declaration);
    if (cursor_exists(initializer))
        initialize(body, block, variable, target, initializer);
    else if (clang_isInvalidDeclaration(declaration) ||
             cursor_is_marked(declaration, "cudalint:initialized"))
        emit(body, block, emit_statement(body, IR_OPAQUE, emit_again(body, target)));
    if (!is_returned && !variable->is_reference)
        object_defer_destroy(body, block, target);
    return place;
}

static void declare_static(Body *body, IrNode *block, CXCursor declaration) {
    IrVariable *variable = variable_static(body->lowering, declaration);
    if (variable->space == SPACE_SHARED || !variable_needs_frame(body->lowering, declaration))
        return;
    IrUnit *unit = body->unit;
    IrVariable *guard = NEW(unit->arena, IrVariable);
    *guard = (IrVariable){.name = "",
                          .type = unit->bool_type,
                          .location = body->here,
                          .link_name = link_name_of_part(variable->link_name, "guard", 0),
                          .space = variable->space,
                          .is_internal = true};
    IrNode *once = emit_statement(body, IR_SCOPE, NULL);
    initialize(body, once, variable, ir_address(unit, variable, body->here),
               clang_Cursor_getVarDeclInitializer(declaration));
    emit(body, once,
         emit_store(body, ir_address(unit, guard, body->here), emit_integer(body, guard->type, 1)));
    emit(body, block,
         emit_if(body, emit_read(body, guard), emit_statement(body, IR_SCOPE, NULL), once));
}

// A tuple's parts come from std::get, which libclang does not show.
static IrNode *tuple_part(Body *body, IrNode *block, const IrNode *whole, CXCursor binding,
                          int64_t index) {
    Lowering *lowering = body->lowering;
    IrType *type = type_of(lowering, clang_getNonReferenceType(cursor_bare_type(binding)));
    IrFunction *get = function_invent(lowering, "std::get", NULL, ir_pointer_to(body->unit, type));
    function_add_parameter(lowering, get, "tuple", whole->type)->is_reference = true;
    PUSH(lowering->arena, &get->template_arguments, {.value = index});
    IrVariable *part = temporary_variable(body, get->return_type);
    temporary_declare(body, block, part);
    IrNode *call =
        ir_add(body->unit, ir_call(body->unit, get, body->here), emit_again(body, whole));
    emit(body, block, emit_store(body, ir_address(body->unit, part, body->here), call));
    return emit_read(body, part);
}

static IrNode *bound_part(Body *body, IrNode *block, const IrNode *whole, CXCursor binding,
                          size_t index) {
    IrType *type = whole->type->element;
    if (type->is_library && type->fields.count == 1) // std::array
        return bound_part(body, block, emit_field(body, whole, type->fields.items[0]), binding,
                          index);
    if (type->kind == TYPE_ARRAY)
        return emit_element(body, emit_decay(body, emit_again(body, whole)),
                            emit_integer(body, body->unit->size_type, (int64_t)index));
    size_t position = 0;
    EACH(field, &type->fields) {
        if ((*field)->is_base || position++ != index)
            continue;
        IrNode *address = emit_field(body, whole, *field);
        return (*field)->is_reference ? ir_load(body->unit, address, body->here) : address;
    }
    return tuple_part(body, block, whole, binding, (int64_t)index);
}

static void bind_parts(Body *body, IrNode *block, CXCursor declaration, const IrNode *whole) {
    Cursors children = cursor_children(body->scratch, declaration);
    size_t index = 0;
    EACH(child, &children)
        if (child->kind == CXCursor_UnexposedDecl)
            body_set_place(body, *child, bound_part(body, block, whole, *child, index++));
}

void cxx_declaration(Body *body, IrNode *block, CXCursor declaration) {
    Location outer;
    if (!cursor_is_variable(declaration) || !body_enter(body, declaration, &outer))
        return;
    if (!cursor_is_automatic(declaration)) {
        declare_static(body, block, declaration);
    } else {
        IrNode *place = declare_automatic(body, block, declaration);
        if (declaration.kind == CXCursor_UnexposedDecl)
            bind_parts(body, block, declaration, place);
    }
    body_leave(body, outer);
}
