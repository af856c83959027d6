// Tells how code is written, which whoever edits it must know and the IR does not show: which
// statements stand between braces, and which text the preprocessor left out.
#include "base/scan.h"
#include "base/text.h"
#include "cuda/lower/lowering.h"

static Lexer lexer_at(const IrUnit *unit, Location span) {
    const char *text = ir_file_text(unit, span) + span.offset;
    return (Lexer){.at = text, .in_line = true};
}

Locations written_inactive(IrUnit *unit) {
    Locations spans = {0};
    SkippedRanges ranges = inactive_ranges(unit->front_end);
    EACH(range, &ranges)
        EACH(source, &unit->sources) {
            uintptr_t offset = (uintptr_t)range->start - (uintptr_t)source->text.data;
            if (range->state == TEXT_INACTIVE && offset < source->text.size)
                PUSH(unit->arena, &spans,
                     {.file = source->path,
                      .offset = (uint32_t)offset,
                      .length = (uint32_t)(range->end - range->start)});
        }
    return spans;
}

IrWording written_wording(IrUnit *unit, Location span) {
    Lowering *lowering = unit->front_end;
    if (!lowering->directives)
        lowering->directives = wording_index(unit->arena, unit->sources, written_inactive(unit));
    return wording_read(lowering->directives, span);
}

static IrStatement read_statement(Lowering *lowering, Location block, Location span) {
    IrStatement statement = {.span = span, .block = block};
    const char *file = ir_file_text(lowering->unit, span);
    const char *end = file + span.offset + span.length;
    Lexer lexer = lexer_at(lowering->unit, span);
    Token name = lexer_next(&lexer);
    bool is_wrapped = name.kind == TOKEN_WORD && token_is(lexer_next(&lexer), "(");
    Token first = lexer_next(&lexer), last = first, token = first;
    for (; token.text + token.length < end; token = lexer_next(&lexer))
        last = token;
    if (is_wrapped && token_is(token, ")")) {
        statement.wrapper = token_text(lowering->arena, name);
        statement.argument = (Location){.file = span.file,
                                        .offset = (uint32_t)(first.text - file),
                                        .length = (uint32_t)(last.text + last.length - first.text)};
    }
    if (token_is(lexer_next(&lexer), ";"))
        statement.end = (Location){.file = span.file, .offset = (uint32_t)(lexer.at - file)};
    return statement;
}

// An `else` after such a body would belong to any `if` in a macro that is put there.
static void list_bare_bodies(Lowering *lowering, CXCursor function, IrStatements *statements) {
    static const enum CXCursorKind kinds[] = {CXCursor_IfStmt, CXCursor_ForStmt,
                                              CXCursor_CXXForRangeStmt, CXCursor_WhileStmt};
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        Cursors owners = cursor_descendants(lowering->arena, function, kinds[index]);
        EACH(owner, &owners) {
            CXCursor body = cursor_last_child(*owner);
            Location span = span_of_cursor(lowering, body);
            if (!span.file || span_of_cursor(lowering, *owner).in_macro ||
                !(span.in_macro || clang_isExpression(body.kind)))
                continue;
            IrStatement statement = read_statement(lowering, span, span);
            statement.is_bare = true;
            const char *after = ir_file_text(lowering->unit, span) + statement.end.offset;
            if (statement.end.file && !scan_is(scan_space(after), "else"))
                PUSH(lowering->arena, statements, statement);
        }
    }
}

// A pragma that stands between two statements, perhaps in a macro, may govern the second alone.
static bool follows_pragma(const IrUnit *unit, uint32_t from, Location statement) {
    const char *file = ir_file_text(unit, statement);
    Lexer lexer = {.at = file + from, .in_line = true};
    bool after_macro = false;
    for (Token token; (token = lexer_next(&lexer)).text < file + statement.offset;) {
        if (token_is(token, "pragma"))
            return true;
        if (!lexer.in_directive && !wording_ends_line(token))
            after_macro = !wording_ends_statement(token);
    }
    return after_macro;
}

IrStatements written_statements(IrUnit *unit, const IrFunction *function) {
    Lowering *lowering = unit->front_end;
    IrStatements statements = {0};
    Cursors blocks =
        cursor_descendants(lowering->arena, function_cursor(function), CXCursor_CompoundStmt);
    EACH(block, &blocks) {
        Location braces = span_of_cursor(lowering, *block);
        Cursors children = cursor_children(lowering->arena, *block);
        uint32_t previous_end = braces.offset;
        EACH(child, &children) {
            while (child->kind == CXCursor_CaseStmt || child->kind == CXCursor_DefaultStmt)
                *child = cursor_last_child(*child);
            Location span = span_of_cursor(lowering, *child);
            if (braces.in_macro || !span.file || span.file != braces.file)
                continue;
            bool is_bare = follows_pragma(unit, previous_end, span);
            previous_end = span.offset + span.length;
            if (!span.in_macro && !clang_isExpression(child->kind))
                continue;
            IrStatement statement = read_statement(lowering, is_bare ? span : braces, span);
            statement.is_bare = is_bare;
            PUSH(lowering->arena, &statements, statement);
        }
    }
    list_bare_bodies(lowering, function_cursor(function), &statements);
    return statements;
}
