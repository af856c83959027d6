// Lowers statements, other than loops and declarations.
#include "base/scan.h"
#include "cuda/lower/body.h"

IrNode *cxx_condition(Body *body, CXCursor cursor) {
    FullExpression outer = temporaries_begin(body);
    return temporaries_end_value(body, outer, cxx_truth(body, cursor));
}

static void add_children(Body *body, IrNode *block, CXCursor cursor) {
    Cursors children = cursor_children(body->scratch, cursor);
    EACH(child, &children)
        cxx_statement(body, block, *child);
}

void cxx_statements(Body *body, IrNode *block, CXCursor compound) {
    Cursors statements = cursor_children(body->scratch, compound);
    Location span = span_of_cursor(body->lowering, compound);
    Location previous = {.file = span.file, .offset = span.offset};
    bool has_pragma = offload_may_be_in(body, span);
    EACH(statement, &statements) {
        if (body->debug_checks.count)
            debug_checks_emit(body, block, span_of_cursor(body->lowering, *statement).offset);
        if (!has_pragma || !offload_statement(body, block, *statement, &previous))
            cxx_statement(body, block, *statement);
    }
    if (body->debug_checks.count)
        debug_checks_emit(body, block, span.offset + span.length);
}

IrNode *cxx_block(Body *body, CXCursor cursor) {
    IrNode *scope = emit_statement(body, IR_SCOPE, NULL);
    cxx_statement(body, scope, cursor);
    IrNode *only = scope->operands.count == 1 ? scope->operands.items[0] : NULL;
    return only && only->kind == IR_SCOPE ? only : scope;
}

// Whether the parentheses after an `if`, a `switch` or a range-based `for` hold a semicolon.
static bool has_initializer(Body *body, CXCursor statement) {
    const char *text = span_spelling(body->lowering, statement);
    text = text ? scan_until(text, "(") : "";
    return *text == '(' && *scan_until(text + 1, ";") == ';';
}

// libclang leaves this initialiser out, so its variables are found through their uses.
void cxx_hidden_initializer(Body *body, IrNode *scope, CXCursor statement) {
    if (!has_initializer(body, statement))
        return;
    uint32_t start = span_of_cursor(body->lowering, statement).offset;
    Cursors children = cursor_children(body->scratch, statement);
    uint32_t end = span_of_cursor(body->lowering, children.items[0]).offset;
    Cursors uses = cursor_descendants(body->scratch, statement, CXCursor_DeclRefExpr);
    EACH(use, &uses) {
        CXCursor variable = clang_getCursorReferenced(*use);
        uint32_t offset = span_of_name(body->lowering, variable).offset;
        if (cursor_is_automatic(variable) && start < offset && offset < end &&
            !map_get_pointer(&body->places, cursor_identity(variable)))
            cxx_declaration(body, scope, variable);
    }
}

// Lowers what comes before the condition of an `if` or a `switch`, and returns that condition's
// index. The children are a condition's variable, an initialiser, the condition and the rest.
static size_t lower_head(Body *body, IrNode *scope, CXCursor cursor, const Cursors *children) {
    size_t index = clang_isDeclaration(children->items[0].kind);
    if (cursor.kind == CXCursor_SwitchStmt)
        cxx_hidden_initializer(body, scope, cursor);
    else if (index + 2 < children->count &&
             (!clang_isExpression(children->items[index].kind) || has_initializer(body, cursor)))
        cxx_statement(body, scope, children->items[index++]);
    if (clang_isDeclaration(children->items[0].kind))
        cxx_declaration(body, scope, children->items[0]);
    return index;
}

static void add_with_head(Body *body, IrNode *block, IrNode *head, IrNode *statement) {
    emit(body, block, head->operands.count ? ir_add(body->unit, head, statement) : statement);
}

static void if_statement(Body *body, IrNode *block, CXCursor cursor) {
    Cursors children = cursor_children(body->scratch, cursor);
    if (children.count < 2)
        return;
    IrNode *head = emit_statement(body, IR_SCOPE, NULL);
    size_t index = lower_head(body, head, cursor, &children);
    const char *text = span_spelling(body->lowering, cursor);
    IrNode *condition = text && scan_is(scan_next(text), "constexpr")
                            ? cxx_folded(body, children.items[index])
                            : NULL;
    condition = condition ? condition : cxx_condition(body, children.items[index]);
    IrNode *arms[2] = {emit_statement(body, IR_SCOPE, NULL), NULL};
    for (size_t arm = 0; arm < 2 && ++index < children.count; arm++)
        arms[arm] = cxx_arm(body, children.items[index], condition, arm);
    add_with_head(body, block, head, emit_if(body, condition, arms[0], arms[1]));
}

static void switch_statement(Body *body, IrNode *block, CXCursor cursor) {
    Cursors children = cursor_children(body->scratch, cursor);
    if (children.count < 2)
        return;
    IrNode *head = emit_statement(body, IR_SCOPE, NULL);
    size_t index = lower_head(body, head, cursor, &children);
    FullExpression outer = temporaries_begin(body);
    IrNode *value = temporaries_end_value(body, outer, cxx_value(body, children.items[index]));
    IrNode *cases = cxx_block(body, children.items[children.count - 1]);
    add_with_head(body, block, head,
                  emit_node(body, IR_SWITCH, body->unit->void_type, value, cases));
}

// Each label holds the statement after it, so a run of labels is a chain.
static void case_labels(Body *body, IrNode *block, CXCursor cursor) {
    while (cursor.kind == CXCursor_CaseStmt || cursor.kind == CXCursor_DefaultStmt) {
        Cursors children = cursor_children(body->scratch, cursor);
        IrNode *label = emit_statement(body, IR_CASE, NULL);
        if (children.count > 1) {
            emit(body, label, cxx_folded(body, children.items[0]));
            emit(body, label, cxx_folded(body, children.items[children.count - 2]));
        }
        if (children.count == 1 || label->operands.count == 2)
            emit(body, block, label);
        cursor = cursor_last_child(cursor);
    }
    cxx_statement(body, block, cursor);
}

static void return_statement(Body *body, IrNode *block, CXCursor cursor) {
    const IrFunction *function = body->function;
    CXCursor returned = cursor_last_child(cursor);
    FullExpression outer = temporaries_begin(body);
    IrNode *steps = emit_statement(body, IR_SEQUENCE, NULL), *value = NULL;
    if (!function || !cursor_exists(returned) || cursor_exists(body->returned_variable))
        value = NULL;
    else if (function->result)
        cxx_initialize(body, steps, emit_read(body, function->result), returned);
    else if (function->returns_reference)
        value = cxx_bind(body, function->return_type, returned);
    else if (ir_is_scalar(function->return_type))
        value = cxx_scalar(body, function->return_type, returned);
    else
        emit(body, steps, cxx_effects(body, returned));
    emit(body, steps, emit_statement(body, IR_RETURN, value));
    emit(body, block, temporaries_end(body, outer, steps));
}

static void label_statement(Body *body, IrNode *block, CXCursor cursor) {
    IrNode *label = emit_statement(body, IR_LABEL, NULL);
    label->text = cursor_name(body->unit->arena, cursor);
    map_put_string(body->scratch, &body->labels, label->text, label);
    emit(body, block, label);
    add_children(body, block, cursor);
}

static void goto_statement(Body *body, IrNode *block, CXCursor cursor) {
    IrNode *jump = emit_statement(body, IR_GOTO, NULL);
    jump->text = cursor_name(body->unit->arena, cursor_last_child(cursor));
    IrNode *earlier = map_get_string(&body->labels, jump->text);
    if (earlier)
        earlier->is_loop_head = true;
    emit(body, block, jump);
}

static void computed_goto(Body *body, IrNode *block) {
    if (body->function)
        ir_add_gap(body->unit, (Gap){GAP_BUDGET,
                                     {body->function->name, body->function->location},
                                     body->here,
                                     "a computed goto is not followed",
                                     NULL});
    emit(body, block, emit_statement(body, IR_STOP, NULL));
}

static void full_expression(Body *body, IrNode *block, CXCursor cursor) {
    FullExpression outer = temporaries_begin(body);
    IrNode *node =
        cursor.kind == CXCursor_GCCAsmStmt ? cxx_assembly(body, cursor) : cxx_effects(body, cursor);
    emit(body, block, temporaries_end(body, outer, node));
}

Operand cxx_statement_expression(Body *body, CXCursor cursor, IrNode *into) {
    IrType *type = body_type(body, cursor);
    CXCursor compound = cursor_last_child(cursor);
    IrNode *steps = emit_statement(body, IR_SEQUENCE, NULL);
    if (type->kind == TYPE_VOID)
        return operand_make(body, OPERAND_VALUE,
                            ir_add(body->unit, steps, cxx_block(body, compound)));
    IrNode *scope = emit_statement(body, IR_SCOPE, NULL);
    IrNode *target = temporary_target(body, type, into);
    Cursors statements = cursor_children(body->scratch, compound);
    EACH(statement, &statements) {
        if (statement + 1 < statements.items + statements.count)
            cxx_statement(body, scope, *statement);
        else
            cxx_initialize(body, scope, target, *statement);
    }
    emit(body, steps, scope);
    Operand operand = temporary_finish(body, steps, target, into);
    operand.is_read = ir_is_scalar(type);
    return operand;
}

static void compound_statement(Body *body, IrNode *block, CXCursor cursor) {
    IrNode *scope = emit_statement(body, IR_SCOPE, NULL);
    cxx_statements(body, scope, cursor);
    emit(body, block, scope);
}

static void try_statement(Body *body, IrNode *block, CXCursor cursor) {
    IrNode *attempt = emit_statement(body, IR_TRY, NULL);
    Cursors children = cursor_children(body->scratch, cursor);
    EACH(child, &children)
        cxx_statement(body, attempt,
                      child->kind == CXCursor_CXXCatchStmt ? cursor_last_child(*child) : *child);
    emit(body, block, attempt);
}

static void dispatch(Body *body, IrNode *block, CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_CompoundStmt:
        compound_statement(body, block, cursor);
        break;
    case CXCursor_IfStmt:
        if_statement(body, block, cursor);
        break;
    case CXCursor_SwitchStmt:
        switch_statement(body, block, cursor);
        break;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        case_labels(body, block, cursor);
        break;
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt:
        cxx_loop(body, block, cursor);
        break;
    case CXCursor_CXXForRangeStmt:
        cxx_range_loop(body, block, cursor);
        break;
    case CXCursor_BreakStmt:
        emit(body, block, emit_statement(body, IR_BREAK, NULL));
        break;
    case CXCursor_ContinueStmt:
        emit(body, block, emit_statement(body, IR_CONTINUE, NULL));
        break;
    case CXCursor_IndirectGotoStmt:
        computed_goto(body, block);
        break;
    case CXCursor_ReturnStmt:
        return_statement(body, block, cursor);
        break;
    case CXCursor_LabelStmt:
        label_statement(body, block, cursor);
        break;
    case CXCursor_GotoStmt:
        goto_statement(body, block, cursor);
        break;
    case CXCursor_CXXTryStmt:
        try_statement(body, block, cursor);
        break;
    case CXCursor_GCCAsmStmt:
        full_expression(body, block, cursor);
        break;
    default: // declarations, and statements under an attribute or a pragma
        add_children(body, block, cursor);
    }
}

void cxx_statement(Body *body, IrNode *block, CXCursor cursor) {
    Location outer;
    if (clang_isDeclaration(cursor.kind)) {
        cxx_declaration(body, block, cursor);
    } else if (clang_isExpression(cursor.kind)) {
        full_expression(body, block, cursor);
    } else if (clang_isStatement(cursor.kind) && body_enter(body, cursor, &outer)) {
        dispatch(body, block, cursor);
        body_leave(body, outer);
    }
}
