// Lowers a function's body, or a static variable's initialiser, when the engine first asks for it.
#include "cuda/lower/body.h"

#include "base/text.h"

// Far past what people write, and well within the stack.
enum {
    MOST_NESTING = 1000,
};

IrType *body_type(Body *body, CXCursor cursor) {
    return type_of_cursor(body->lowering, cursor);
}

void body_set_place(Body *body, CXCursor declaration, IrNode *address) {
    map_put_pointer(body->scratch, &body->places, cursor_identity(declaration), address);
}

// Clang carries on as if a typedef with errors named int.
bool body_names_invalid_type(Body *body, CXCursor expression) {
    if (body->unit->status == STATUS_ANALYZED)
        return false;
    Cursors names = cursor_descendants(body->scratch, expression, CXCursor_TypeRef);
    EACH(name, &names)
        if (clang_isInvalidDeclaration(clang_getCursorReferenced(*name)))
            return true;
    return false;
}

bool body_enter(Body *body, CXCursor cursor, Location *outer) {
    *outer = body->here;
    if (body->depth >= MOST_NESTING) {
        if (body->unit->status == STATUS_ANALYZED) {
            body->unit->status = STATUS_PARTIAL;
            body->unit->reason = arena_format(
                body->unit->arena, "the code at line %u nests more than %d deep; split it up",
                body->here.line, MOST_NESTING);
        }
        return false;
    }
    body->depth++;
    bool is_implicit = cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_ParenExpr;
    Location location = is_implicit ? body->here : span_of_cursor(body->lowering, cursor);
    if (location.file)
        body->here = location;
    return true;
}

void body_leave(Body *body, Location outer) {
    body->depth--;
    body->here = outer;
}

static Body begin_body(Lowering *lowering, IrFunction *function, Location here) {
    return (Body){.lowering = lowering,
                  .unit = lowering->unit,
                  .scratch = arena_create(),
                  .function = function,
                  .here = here,
                  .returned_variable = clang_getNullCursor(),
                  .replaced = clang_getNullCursor()};
}

static void bind_parameters(Body *body, CXCursor definition) {
    const IrVariables *parameters = &body->function->parameters;
    for (size_t index = 0; index < parameters->count; index++) {
        IrVariable *parameter = parameters->items[index];
        bool is_indirect = parameter->is_reference || parameter->by_value;
        body_set_place(body, clang_Cursor_getArgument(definition, (unsigned)index),
                       is_indirect ? emit_read(body, parameter)
                                   : ir_address(body->unit, parameter, body->here));
    }
}

// The variable that a return statement copies or moves from, or a null cursor.
static CXCursor returned_by(CXCursor statement) {
    CXCursor value = cursor_strip(cursor_last_child(statement));
    if (value.kind != CXCursor_CallExpr || clang_Cursor_getNumArguments(value) != 1)
        return clang_getNullCursor();
    CXCursor callee = clang_getCursorReferenced(value);
    SpecialMember special = cursor_exists(callee) ? record_special_kind(callee) : SPECIAL_COPY;
    bool copies = special == SPECIAL_COPY || special == SPECIAL_MOVE;
    return copies ? cursor_named_declaration(clang_Cursor_getArgument(value, 0))
                  : clang_getNullCursor();
}

static enum CXChildVisitResult compare_returns(CXCursor cursor, CXCursor parent,
                                               CXClientData data) {
    (void)parent;
    CXCursor *common = data;
    if (cursor.kind != CXCursor_ReturnStmt)
        return clang_isStatement(cursor.kind) ? CXChildVisit_Recurse : CXChildVisit_Continue;
    CXCursor variable = returned_by(cursor);
    if (variable.kind != CXCursor_VarDecl || !cursor_is_automatic(variable) ||
        (cursor_exists(*common) && !cursor_same(*common, variable)))
        return CXChildVisit_Break;
    *common = variable;
    return CXChildVisit_Continue;
}

// Compilers build a local at the function's result when every return statement names it.
static CXCursor find_returned_variable(Body *body, CXCursor definition, CXCursor code) {
    IrType *type = body->function->return_type;
    CXCursor common = clang_getNullCursor();
    bool matters = record_does_work(body->lowering, type, SPECIAL_MOVE) ||
                   record_does_work(body->lowering, type, SPECIAL_DESTRUCTOR);
    if (!matters || clang_visitChildren(code, compare_returns, &common) || !cursor_exists(common))
        return clang_getNullCursor();
    bool is_ours = cursor_same(clang_getCursorSemanticParent(common), definition);
    return is_ours && ir_same_type(body_type(body, common), type) ? common : clang_getNullCursor();
}

static void defer_members(Body *body, IrNode *scope, IrType *record) {
    const RecordMembers *members = record_members(body->lowering, record);
    EACH(member, members)
        if (!record->is_union)
            object_defer_destroy(body, scope, emit_field(body, body->self, member->field));
}

// The static function behind a lambda's conversion to a function pointer has no body to show.
static void call_the_lambda(Body *body, IrNode *scope, IrType *closure) {
    IrFunction *function = body->function;
    IrFunction *lambda = ir_method(body->unit, closure, ROLE_CALL_OPERATOR);
    if (!lambda)
        return;
    IrNode *call = ir_call(body->unit, lambda, body->here);
    if (function->result)
        emit(body, call, emit_read(body, function->result));
    emit(body, call, emit_zero(body, ir_pointer_to(body->unit, closure)));
    EACH(parameter, &function->parameters)
        emit(body, call, emit_read(body, *parameter));
    emit(body, scope, ir_is_scalar(call->type) ? emit_statement(body, IR_RETURN, call) : call);
}

static void lower_definition(Body *body, IrNode *scope, CXCursor definition, CXCursor code) {
    IrFunction *function = body->function;
    CXCursor parent = clang_getCursorSemanticParent(definition);
    IrType *record = function->owner ? body_type(body, parent) : NULL; // as this parse sees it
    bind_parameters(body, definition);
    if (record && record->is_closure && !function->self) {
        call_the_lambda(body, scope, record);
        return;
    }
    if (record && record->is_closure && function->role == ROLE_CALL_OPERATOR)
        cxx_bind_captures(body, record);
    if (record && function->role == ROLE_CONSTRUCTOR)
        cxx_member_initializers(body, scope, definition, record);
    if (record && function->role == ROLE_DESTRUCTOR)
        defer_members(body, scope, record);
    if (function->result)
        body->returned_variable = find_returned_variable(body, definition, code);
    if (code.kind == CXCursor_CompoundStmt)
        cxx_statements(body, scope, code);
    else if (clang_isStatement(code.kind))
        cxx_statement(body, scope, code);
}

static void lower_implicit_member(Body *body, IrNode *scope) {
    const IrFunction *function = body->function;
    IrVariable *source = function->parameters.count ? function->parameters.items[0] : NULL;
    if (function->role == ROLE_DESTRUCTOR)
        defer_members(body, scope, function->owner);
    else if (source)
        object_copy_members(body, scope, body->self, emit_read(body, source),
                            source->is_rvalue ? SPECIAL_MOVE : SPECIAL_COPY);
    else
        object_value_initialize(body, scope, body->self);
}

IrNode *body_lower(IrUnit *unit, IrFunction *function) {
    if (device_needs_whole_host(unit->front_end, function)) {
        unit->lacks_body = true;
        return NULL;
    }
    CXCursor definition = function_cursor(function);
    CXCursor code = cursor_exists(definition) ? cursor_last_child(definition) : definition;
    bool is_implicit = !cursor_exists(definition) || function_is_defaulted(definition);
    if (!is_implicit && !clang_isStatement(code.kind)) {
        // Only members are chosen by models. Any other template with no body is an `extern` one.
        unit->lacks_body |= function->owner && clang_isCursorDefinition(cursor_definition(
                                                   clang_getSpecializedCursorTemplate(definition)));
        return NULL;
    }
    Body body = begin_body(unit->front_end, function, function->location);
    Location span = clang_isStatement(code.kind) ? span_of_cursor(body.lowering, code) : body.here;
    IrNode *scope = ir_node(unit, IR_SCOPE, unit->void_type, span);
    debug_checks_begin(&body, span);
    body.self = function->self ? emit_read(&body, function->self) : NULL;
    if (cursor_exists(definition))
        lower_definition(&body, scope, definition, code);
    else
        lower_implicit_member(&body, scope);
    arena_destroy(body.scratch);
    return scope;
}

IrNode *body_static_initializer(Lowering *lowering, IrVariable *variable, CXCursor initializer) {
    Body body = begin_body(lowering, NULL, variable->location);
    IrNode *scope = emit_statement(&body, IR_SCOPE, NULL);
    IrNode *steps = emit_statement(&body, IR_SEQUENCE, NULL);
    IrNode *target = ir_address(body.unit, variable, body.here);
    bool folds = variable_constant(lowering, variable) &&
                 (!variable->location.file || !variable_measures(lowering, initializer));
    IrNode *value = folds ? cxx_folded(&body, initializer) : NULL;
    if (value || variable->is_reference)
        emit(&body, steps,
             emit_store(&body, target,
                        value ? value : cxx_bind(&body, variable->type, initializer)));
    else
        cxx_initialize(&body, steps, target, initializer);
    temporaries_extend(&body, (FullExpression){0}, scope);
    emit(&body, scope, steps);
    arena_destroy(body.scratch);
    return scope->operands.count ? scope : NULL;
}
