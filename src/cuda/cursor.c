// Wraps libclang's visitors, strings and evaluator.
#include "cuda/cursor.h"

#include "base/text.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Cursors found;
    unsigned kind; // of the descendants that are wanted
} Collection;

// libclang offers a hash of a cursor but no key, so these two read its private fields, which hold
// the addresses of the syntax tree's nodes.
#if CLANG_MAJOR > 22
#warning                                                                                           \
    "check these fields against CXCursor.cpp and CXType.cpp of this libclang, and run the tests"
#endif

const void *cursor_identity(CXCursor cursor) {
    return cursor.data[clang_isDeclaration(cursor.kind) ? 0 : 1];
}

const void *cursor_type_identity(CXType type) {
    return type.data[0];
}

bool cursor_exists(CXCursor cursor) {
    return !clang_isInvalid(cursor.kind);
}

bool cursor_same(CXCursor left, CXCursor right) {
    return left.kind == right.kind && cursor_identity(left) == cursor_identity(right);
}

bool cursor_is_function(CXCursor cursor) {
    return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod ||
           cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor ||
           cursor.kind == CXCursor_ConversionFunction;
}

bool cursor_is_record(CXCursor cursor) {
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
           cursor.kind == CXCursor_UnionDecl;
}

bool cursor_is_variable(CXCursor cursor) {
    return clang_isDeclaration(cursor.kind) && clang_Cursor_hasVarDeclGlobalStorage(cursor) >= 0;
}

bool cursor_is_in_template(CXCursor cursor) {
    for (; clang_isDeclaration(cursor.kind); cursor = clang_getCursorSemanticParent(cursor))
        if (cursor.kind == CXCursor_ClassTemplate || cursor.kind == CXCursor_FunctionTemplate ||
            cursor.kind == CXCursor_ClassTemplatePartialSpecialization)
            return true;
    return false;
}

bool cursor_is_marked(CXCursor declaration, const char *annotation) {
    if (!clang_Cursor_hasAttrs(declaration))
        return false;
    Arena *scratch = arena_create();
    Cursors attributes = cursor_attributes(scratch, declaration);
    bool marked = cursor_annotation(scratch, &attributes, annotation);
    arena_destroy(scratch);
    return marked;
}

bool cursor_is_automatic(CXCursor cursor) {
    return clang_isDeclaration(cursor.kind) && clang_Cursor_hasVarDeclGlobalStorage(cursor) == 0 &&
           !cursor_is_marked(cursor, "cudalint:shared");
}

const char *cursor_keep(Arena *arena, CXString string) {
    const char *text = clang_getCString(string);
    text = arena_string(arena, text ? text : "");
    clang_disposeString(string);
    return text;
}

const char *cursor_name(Arena *arena, CXCursor cursor) {
    return cursor_keep(arena, clang_getCursorSpelling(cursor));
}

bool cursor_is_named(CXCursor cursor, const char *name) {
    CXString spelling = clang_getCursorSpelling(cursor);
    bool equal = text_equal(clang_getCString(spelling), name);
    clang_disposeString(spelling);
    return equal;
}

static enum CXVisitorResult collect(CXCursor cursor, CXClientData data) {
    Collection *collection = data;
    PUSH(collection->arena, &collection->found, cursor);
    return CXVisit_Continue;
}

static enum CXChildVisitResult collect_child(CXCursor child, CXCursor parent, CXClientData data) {
    (void)parent;
    collect(child, data);
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult collect_operand(CXCursor child, CXCursor parent, CXClientData data) {
    return clang_isExpression(child.kind) ? collect_child(child, parent, data)
                                          : CXChildVisit_Continue;
}

// Attributes come before all other children.
static enum CXChildVisitResult collect_attribute(CXCursor child, CXCursor parent,
                                                 CXClientData data) {
    return clang_isAttribute(child.kind) ? collect_child(child, parent, data) : CXChildVisit_Break;
}

static enum CXChildVisitResult collect_descendant(CXCursor child, CXCursor parent,
                                                  CXClientData data) {
    if (child.kind == ((Collection *)data)->kind)
        collect_child(child, parent, data);
    return CXChildVisit_Recurse;
}

static Cursors visit(Collection collection, CXCursor cursor, CXCursorVisitor visitor) {
    clang_visitChildren(cursor, visitor, &collection);
    return collection.found;
}

void cursor_visit_each(const Cursors *cursors, CXCursorVisitor visitor, CXClientData data) {
    EACH(cursor, cursors)
        if (visitor(*cursor, clang_getNullCursor(), data) == CXChildVisit_Recurse)
            clang_visitChildren(*cursor, visitor, data);
}

Cursors cursor_children(Arena *arena, CXCursor cursor) {
    return visit((Collection){.arena = arena}, cursor, collect_child);
}

Cursors cursor_operands(Arena *arena, CXCursor cursor) {
    return visit((Collection){.arena = arena}, cursor, collect_operand);
}

Cursors cursor_attributes(Arena *arena, CXCursor declaration) {
    if (!clang_Cursor_hasAttrs(declaration))
        return (Cursors){0};
    return visit((Collection){.arena = arena}, declaration, collect_attribute);
}

Cursors cursor_descendants(Arena *arena, CXCursor cursor, enum CXCursorKind kind) {
    return visit((Collection){.arena = arena, .kind = kind}, cursor, collect_descendant);
}

typedef struct {
    CXCursor last;
    int count;
} Tally;

static enum CXChildVisitResult tally_child(CXCursor child, CXCursor parent, CXClientData data) {
    (void)parent;
    Tally *tally = data;
    tally->last = child;
    tally->count++;
    return CXChildVisit_Continue;
}

static Tally tally_children(CXCursor cursor) {
    Tally tally = {clang_getNullCursor(), 0};
    clang_visitChildren(cursor, tally_child, &tally);
    return tally;
}

CXCursor cursor_last_child(CXCursor cursor) {
    return tally_children(cursor).last;
}

CXCursor cursor_strip(CXCursor expression) {
    while (expression.kind == CXCursor_UnexposedExpr || expression.kind == CXCursor_ParenExpr) {
        Tally tally = tally_children(expression);
        if (tally.count != 1 || !clang_isExpression(tally.last.kind))
            break;
        expression = tally.last;
    }
    return expression;
}

CXCursor cursor_named_declaration(CXCursor expression) {
    expression = cursor_strip(expression);
    bool names =
        expression.kind == CXCursor_DeclRefExpr || expression.kind == CXCursor_MemberRefExpr;
    return names ? clang_getCursorReferenced(expression) : clang_getNullCursor();
}

CXCursor cursor_definition(CXCursor declaration) {
    CXCursor definition = clang_getCursorDefinition(declaration);
    return definition.kind == declaration.kind ? definition : declaration;
}

const char *cursor_annotation(Arena *arena, const Cursors *attributes, const char *prefix) {
    EACH(attribute, attributes) {
        const char *text =
            attribute->kind == CXCursor_AnnotateAttr ? cursor_name(arena, *attribute) : "";
        if (text_starts_with(text, prefix))
            return text + strlen(prefix);
    }
    return NULL;
}

bool cursor_has_kind(const Cursors *cursors, enum CXCursorKind kind) {
    EACH(cursor, cursors)
        if (cursor->kind == kind)
            return true;
    return false;
}

CXType cursor_plain_type(CXType type) {
    if (type.kind == CXType_Invalid)
        return type;
    return clang_getUnqualifiedType(clang_getCanonicalType(type));
}

CXType cursor_bare_type(CXCursor cursor) {
    return cursor_plain_type(clang_getCursorType(cursor));
}

bool cursor_type_is_reference(CXType type) {
    enum CXTypeKind kind = clang_getCanonicalType(type).kind;
    return kind == CXType_LValueReference || kind == CXType_RValueReference;
}

static bool evaluate(CXCursor expression, CXEvalResultKind kind, int64_t *integer, double *real) {
    CXEvalResult result = clang_Cursor_Evaluate(expression);
    if (!result)
        return false;
    bool matches = clang_EvalResult_getKind(result) == kind;
    if (matches && integer)
        *integer = clang_EvalResult_getAsLongLong(result);
    if (matches && real)
        *real = clang_EvalResult_getAsDouble(result);
    clang_EvalResult_dispose(result);
    return matches;
}

bool cursor_integer(CXCursor expression, int64_t *value) {
    return evaluate(expression, CXEval_Int, value, NULL);
}

bool cursor_integer_constant(CXCursor declaration, int64_t *value) {
    if (declaration.kind == CXCursor_EnumConstantDecl) {
        *value = clang_getEnumConstantDeclValue(declaration);
        return true;
    }
    return clang_isConstQualifiedType(clang_getCursorType(declaration)) &&
           cursor_bare_type(declaration).kind <= CXType_LastBuiltin &&
           cursor_integer(declaration, value);
}

bool cursor_real(CXCursor expression, double *value) {
    return evaluate(expression, CXEval_Float, NULL, value);
}

Cursors cursor_fields(Arena *arena, CXType record) {
    Collection collection = {.arena = arena};
    clang_Type_visitFields(record, collect, &collection);
    return collection.found;
}
