// Lowers calls of functions, methods and overloaded operators, and kernel launches.
#include "base/text.h"
#include "cuda/lower/body.h"

// Grid, block, shared bytes and stream. In device code, two more arguments come before them.
enum {
    LAUNCH_SETTINGS = 4,
};

// The preprocessor spells __LINE__ in no file.
static bool is_line_number(const Body *body, CXCursor argument, int64_t value) {
    if (value < body->here.line)
        return false;
    argument = cursor_strip(argument);
    CXFile file = NULL;
    clang_getSpellingLocation(clang_getCursorLocation(argument), &file, NULL, NULL, NULL);
    const char *text = ir_file_text(body->unit, body->here);
    if (file || !text || argument.kind != CXCursor_IntegerLiteral ||
        clang_getCursorType(argument).kind != CXType_Int)
        return false;
    int64_t last_line = body->here.line;
    for (uint32_t index = 0; index < body->here.length; index++)
        last_line += text[body->here.offset + index] == '\n';
    return value <= last_line;
}

// A line's number is passed as an unknown, so that code means the same wherever an edit moves it.
IrNode *cxx_argument(Body *body, const IrVariable *parameter, CXCursor argument) {
    if (parameter && parameter->is_reference)
        return cxx_bind(body, parameter->type, argument);
    IrType *type = !parameter            ? body_type(body, argument)
                   : parameter->by_value ? parameter->type->element
                                         : parameter->type;
    if (!type_is_aggregate(type)) {
        IrNode *value = cxx_scalar(body, type, argument);
        IrNode *plain = (IrNode *)ir_without_conversions(value);
        if (plain->kind == IR_INTEGER && is_line_number(body, argument, plain->integer)) {
            plain->integer = 1;
            plain->is_line = true;
        }
        return value;
    }
    Location outer = body->here, span = span_of_cursor(body->lowering, argument);
    body->here = span.file ? span : outer;
    IrNode *steps = emit_statement(body, IR_SEQUENCE, NULL);
    IrNode *target = temporary_address(body, type);
    cxx_initialize(body, steps, target, argument);
    IrNode *address = temporary_finish(body, steps, target, NULL).node;
    body->here = outer;
    return address;
}

// A default argument is a node with no children and no place; its expression is on the parameter.
static bool is_default_argument(CXCursor argument) {
    return argument.kind == CXCursor_UnexposedExpr &&
           clang_Range_isNull(clang_getCursorExtent(argument)) &&
           !cursor_exists(cursor_last_child(argument));
}

static IrNode *default_argument(Body *body, const IrVariable *parameter, CXCursor declaration,
                                size_t index) {
    CXCursor declarations[] = {declaration, clang_getCanonicalCursor(declaration)};
    for (size_t which = 0; which < COUNT_OF(declarations); which++) {
        CXCursor value = clang_Cursor_getVarDeclInitializer(
            clang_Cursor_getArgument(declarations[which], (unsigned)index));
        if (cursor_exists(value))
            return cxx_argument(body, parameter, value);
    }
    return emit_node(body, IR_OPAQUE, parameter->type, NULL, NULL);
}

IrNodes cxx_arguments(Body *body, IrFunction *function, CXCursor declaration, Cursors arguments) {
    IrNodes values = {0};
    const IrVariables *parameters = &function->parameters;
    EACH(argument, &arguments) {
        size_t index = values.count;
        const IrVariable *parameter = index < parameters->count ? parameters->items[index] : NULL;
        PUSH(body->scratch, &values,
             parameter && is_default_argument(*argument)
                 ? default_argument(body, parameter, declaration, index)
                 : cxx_argument(body, parameter, *argument));
    }
    return values;
}

Cursors cxx_written_arguments(Body *body, CXCursor call, int first) {
    Cursors arguments = {0};
    for (int index = first; index < clang_Cursor_getNumArguments(call); index++)
        PUSH(body->scratch, &arguments, clang_Cursor_getArgument(call, index));
    return arguments;
}

// Completes a call that has only its callee so far.
static Operand finish_call(Body *body, IrNode *call, const IrFunction *signature, IrNode *self,
                           IrNodes arguments, IrNode *into) {
    IrNode *target =
        signature->result ? temporary_target(body, signature->return_type, into) : NULL;
    if (target)
        ir_add(body->unit, call, emit_again(body, target));
    if (self)
        ir_add(body->unit, call, self);
    EACH(argument, &arguments)
        ir_add(body->unit, call, *argument);
    if (target)
        return temporary_finish(body, emit_statement(body, IR_SEQUENCE, call), target, into);
    return operand_make(body, signature->returns_reference ? OPERAND_PLACE : OPERAND_VALUE, call);
}

Operand cxx_call_with(Body *body, IrFunction *function, IrNode *self, IrNodes arguments,
                      IrNode *into) {
    while (arguments.count < function->parameters.count)
        PUSH(body->scratch, &arguments,
             default_argument(body, function->parameters.items[arguments.count],
                              function_cursor(function), arguments.count));
    return finish_call(body, ir_call(body->unit, function, body->here), function, self, arguments,
                       into);
}

// A stand-in that has the parameters of whatever a pointer to a function points to.
static IrFunction *signature_of(Body *body, CXCursor callee) {
    CXType type = cursor_bare_type(callee);
    if (type.kind == CXType_Pointer)
        type = cursor_plain_type(clang_getPointeeType(type));
    if (type.kind != CXType_FunctionProto && type.kind != CXType_FunctionNoProto)
        return NULL;
    Lowering *lowering = body->lowering;
    IrFunction *signature =
        function_invent(lowering, "", NULL, type_of(lowering, clang_getResultType(type)));
    signature->returns_reference = cursor_type_is_reference(clang_getResultType(type));
    for (int index = 0; index < clang_getNumArgTypes(type); index++) {
        CXType parameter = clang_getArgType(type, index);
        variable_describe(
            function_add_parameter(lowering, signature, "", type_of(lowering, parameter)),
            parameter);
    }
    return signature;
}

static Operand indirect_call(Body *body, CXCursor cursor, CXCursor callee, IrNode *into) {
    IrFunction *signature = signature_of(body, callee);
    if (!signature) {
        bool is_pseudo_destructor = callee.kind == CXCursor_MemberRefExpr &&
                                    cursor_bare_type(cursor).kind == CXType_Void &&
                                    !cursor_exists(clang_getCursorReferenced(callee));
        return is_pseudo_destructor
                   ? operand_make(body, OPERAND_VALUE, emit_statement(body, IR_SEQUENCE, NULL))
                   : cxx_unknown(body, cursor, into);
    }
    IrType *type = signature->result ? body->unit->void_type : signature->return_type;
    IrNode *call = emit_node(body, IR_CALL, type, cxx_value(body, callee), NULL);
    IrNodes arguments = cxx_arguments(body, signature, clang_getNullCursor(),
                                      cxx_written_arguments(body, cursor, 0));
    return finish_call(body, call, signature, NULL, arguments, into);
}

static Operand launch(Body *body, CXCursor cursor, CXCursor callee, CXCursor configuration) {
    CXCursor declaration = cursor_named_declaration(callee);
    CXCursor configure = clang_getCursorReferenced(configuration);
    bool is_direct = cursor_is_function(declaration);
    IrFunction *kernel =
        is_direct ? function_of(body->lowering, declaration) : signature_of(body, callee);
    if (!kernel || !cursor_is_function(configure) ||
        clang_Cursor_getNumArguments(configuration) < LAUNCH_SETTINGS)
        return cxx_unknown(body, cursor, NULL);
    if (is_direct)
        device_compare_launch(body->lowering, declaration, body->here);
    IrNode *node = emit_statement(body, IR_LAUNCH, cxx_value(body, callee));
    IrNodes settings = cxx_arguments(body, function_of(body->lowering, configure), configure,
                                     cxx_written_arguments(body, configuration, 0));
    IrNodes arguments =
        cxx_arguments(body, kernel, declaration, cxx_written_arguments(body, cursor, 0));
    for (size_t index = settings.count - LAUNCH_SETTINGS; index < settings.count; index++)
        ir_add(body->unit, node, settings.items[index]);
    EACH(argument, &arguments)
        ir_add(body->unit, node, *argument);
    return operand_make(body, OPERAND_VALUE, node);
}

// `dim3 index = threadIdx;`
static Operand builtin_as_record(Body *body, const IrFunction *conversion, IrNode *into) {
    IrNode *steps = emit_statement(body, IR_SEQUENCE, NULL);
    IrNode *target = temporary_target(body, conversion->return_type, into);
    int builtin = cxx_builtin(conversion->owner);
    EACH(field, &conversion->return_type->fields) {
        IrNode *value = emit_node(body, IR_BUILTIN, (*field)->type, NULL, NULL);
        value->builtin = builtin++;
        emit(body, steps, emit_store(body, emit_field(body, target, *field), value));
    }
    return temporary_finish(body, steps, target, into);
}

static Operand memberwise_assignment(Body *body, IrNode *target, IrNode *source,
                                     SpecialMember special) {
    IrType *type = target->type->element;
    if (!record_does_work(body->lowering, type, special)) {
        IrNode *copy = emit_node(body, IR_COPY, body->unit->void_type, source, target);
        copy->measured = type;
        return operand_make(body, OPERAND_ASSIGNED, copy);
    }
    IrNode *steps = emit_statement(body, IR_SEQUENCE, NULL);
    source = temporary_keep(body, steps, source);
    target = temporary_keep(body, steps, target);
    object_copy(body, steps, target, source, special);
    return operand_make(body, OPERAND_PLACE, emit_then(body, steps, target));
}

// The class of a variable or a member is known, so the compiler calls its methods directly.
static bool is_whole_object(const IrNode *self) {
    const IrNode *holder = self->kind == IR_LOAD ? self->operands.items[0] : NULL;
    return self->kind == IR_VARIABLE || (self->kind == IR_FIELD && !self->field->is_base) ||
           (holder && holder->kind == IR_VARIABLE && holder->variable->by_value);
}

// An operator's object is its first argument; a method's is under the expression that names it.
static Operand method_call(Body *body, CXCursor cursor, CXCursor callee, CXCursor declaration,
                           IrNode *into) {
    Lowering *lowering = body->lowering;
    IrFunction *method = function_of(lowering, declaration);
    IrType *record = body_type(body, clang_getCursorSemanticParent(declaration));
    if (cxx_builtin(record) >= 0 && method->result)
        return builtin_as_record(body, method, into);
    bool is_operator = callee.kind != CXCursor_MemberRefExpr;
    IrNode *self = is_operator ? cxx_address(body, clang_Cursor_getArgument(cursor, 0))
                               : cxx_object_of(body, callee, record);
    IrNodes arguments =
        cxx_arguments(body, method, declaration, cxx_written_arguments(body, cursor, is_operator));
    SpecialMember special = record_special_kind(declaration);
    if (special == SPECIAL_DESTRUCTOR && !record_destructor(lowering, record))
        return operand_make(body, OPERAND_VALUE,
                            ir_convert(body->unit, self, body->unit->void_type));
    bool assigns = special == SPECIAL_COPY_ASSIGNMENT || special == SPECIAL_MOVE_ASSIGNMENT;
    if (assigns && arguments.count && !cursor_exists(record_written(lowering, record, special)))
        return memberwise_assignment(body, self, arguments.items[0], special);
    IrNode *call = ir_call(body->unit, method, body->here);
    call->is_virtual = method->is_virtual && !is_whole_object(self) &&
                       (is_operator || clang_Cursor_isDynamicCall(cursor));
    return finish_call(body, call, method, self, arguments, into);
}

// A constexpr call is folded if that hides no sizeof. A library's is left to its model, unless it
// takes no arguments, like numeric_limits<T>::max().
static IrNode *folded_call(Body *body, CXCursor cursor, const IrFunction *function) {
    if (!ir_is_scalar(function->return_type) || function->return_type->kind == TYPE_POINTER)
        return NULL;
    if (function->is_library)
        return clang_Cursor_getNumArguments(cursor) ? NULL : cxx_folded(body, cursor);
    IrNode *value = cxx_folded(body, cursor);
    return value && !variable_measures(body->lowering, cursor) ? value : NULL;
}

static Operand direct_call(Body *body, CXCursor cursor, CXCursor declaration, IrNode *into) {
    IrFunction *function = function_of(body->lowering, declaration);
    Cursors arguments = cxx_written_arguments(body, cursor, 0);
    if (function->is_library && arguments.count == 1 &&
        text_among(function->name, "std::move std::forward cuda::std::move cuda::std::forward")) {
        Operand operand = operand_make(body, OPERAND_PLACE, cxx_address(body, arguments.items[0]));
        operand.is_expiring = text_ends_with(function->return_type->spelling, "&&");
        return operand;
    }
    if (arguments.count && text_equal(function->name, "__builtin_expect"))
        return operand_make(body, OPERAND_VALUE, cxx_value(body, arguments.items[0]));
    if (function->is_library)
        generic_find_operators(body->lowering, function, declaration);
    IrNode *constant = folded_call(body, cursor, function);
    if (constant)
        return operand_make(body, OPERAND_VALUE, constant);
    return cxx_call_with(body, function, NULL,
                         cxx_arguments(body, function, declaration, arguments), into);
}

// What a typeid is taken of, unless that may depend on an object's dynamic type.
static IrType *identified_type(Body *body, CXCursor argument) {
    argument = cursor_strip(argument);
    if (argument.kind != CXCursor_CXXTypeidExpr)
        return NULL;
    IrType *type = body_type(body, cursor_last_child(argument))->element; // see the prelude
    return type && !type->is_polymorphic ? type : NULL;
}

// `typeid(T) == typeid(float)` chooses a template's branch, as `if constexpr` would.
static IrNode *folded_type_comparison(Body *body, CXCursor cursor, CXCursor declaration) {
    if (clang_Cursor_getNumArguments(cursor) != 2)
        return NULL;
    IrType *left = identified_type(body, clang_Cursor_getArgument(cursor, 0));
    IrType *right = left ? identified_type(body, clang_Cursor_getArgument(cursor, 1)) : NULL;
    bool asks_equal = right && cursor_is_named(declaration, "operator==");
    if (!asks_equal && !(right && cursor_is_named(declaration, "operator!=")))
        return NULL;
    return emit_integer(body, body->unit->bool_type, (left == right) == asks_equal);
}

// The children are the callee and then the arguments, except that an operator's first argument
// comes before its callee, a launch's configuration comes after it, and a constructor has none.
Operand cxx_call(Body *body, CXCursor cursor, IrNode *into) {
    CXCursor referenced = clang_getCursorReferenced(cursor);
    if (referenced.kind == CXCursor_Constructor)
        return cxx_construct(body, cursor, referenced, into);
    Cursors operands = cursor_operands(body->scratch, cursor);
    int count = clang_Cursor_getNumArguments(cursor);
    if (count == 1 && operands.count == 1) // a copy that C++14 lets the compiler elide
        return cxx_expression(body, operands.items[0], into);
    if (count < 0 || operands.count <= (size_t)count)
        return cxx_unknown(body, cursor, into);
    if (operands.count == (size_t)count + 2)
        return launch(body, cursor, operands.items[0], operands.items[1]);
    bool is_operator = count && cursor_same(operands.items[0], clang_Cursor_getArgument(cursor, 0));
    CXCursor callee = operands.items[is_operator];
    CXCursor declaration = cursor_named_declaration(callee);
    if (!cursor_is_function(declaration))
        return indirect_call(body, cursor, callee, into);
    remark_if_removed(body->lowering, declaration, body->here);
    IrNode *comparison = is_operator ? folded_type_comparison(body, cursor, declaration) : NULL;
    if (comparison)
        return operand_make(body, OPERAND_VALUE, comparison);
    if (function_of(body->lowering, declaration)->self)
        return method_call(body, cursor, cursor_strip(callee), declaration, into);
    return direct_call(body, cursor, declaration, into);
}
