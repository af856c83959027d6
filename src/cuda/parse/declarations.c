// An index is lines of text. "N TRAITS" says what the Nth declaration holds, if anything, and
// "=VALUE NAME" gives a constant of an instantiated class, to which nothing need lead.
#include "cuda/parse/declarations.h"

#include "cuda/lower/compatibility.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MARKER "__cudalint_header"

enum {
    HOLDS_DEFINITION = 1, // of a function or a variable, or an enumerator
    HOLDS_KERNEL = 2,     // or a lambda
    HOLDS_INSTANTIATION = 4,
    HOLDS_ANYTHING = 7,
};

const char *declarations_enclose(Arena *arena, size_t number, const char *includes) {
    return arena_format(arena, "extern \"C++\" {\n%sstruct " MARKER "%zu;\n}\n", includes, number);
}

const char *declarations_anchors(Arena *arena, size_t count) {
    Builder text = {0};
    for (size_t number = 0; number < count; number++)
        builder_format(arena, &text, "typedef " MARKER "%zu " MARKER "_anchor%zu;\n", number,
                       number);
    return builder_text(&text);
}

typedef struct {
    Arena *arena;
    Map seen; // by identity
    Cursors found;
    unsigned traits;        // of all that has been walked
    bool awaits_definition; // of a template that is used, which a later file may give
} Search;

static bool is_users(CXCursor cursor) {
    return !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor));
}

static bool is_instantiated(CXCursor function) {
    return cursor_is_function(function) &&
           cursor_exists(clang_getSpecializedCursorTemplate(function)) &&
           !cursor_is_in_template(function);
}

static bool see(Search *search, CXCursor declaration) {
    const void *identity = cursor_identity(declaration);
    return map_add(search->arena, &search->seen, (const void *)&identity, sizeof identity);
}

static enum CXChildVisitResult follow(CXCursor cursor, CXCursor parent, CXClientData data);

static void reach(Search *search, CXCursor function) {
    function = cursor_definition(function);
    if (!clang_isCursorDefinition(function) || !see(search, function))
        return;
    PUSH(search->arena, &search->found, function);
    search->traits |= HOLDS_INSTANTIATION;
    clang_visitChildren(function, follow, search);
}

// No cursor shows the call of a destructor, what an implicit member calls, or a virtual table.
static void reach_methods(Search *search, CXType record) {
    while (record.kind == CXType_ConstantArray)
        record = cursor_plain_type(clang_getElementType(record));
    CXCursor declaration = clang_getTypeDeclaration(record);
    if (record.kind != CXType_Record || !is_users(declaration) ||
        clang_Type_getSizeOf(record) < 0 || !see(search, declaration))
        return;
    Cursors methods = cursor_methods(search->arena, record);
    EACH(method, &methods)
        if (is_instantiated(*method))
            reach(search, *method);
    Cursors parts[] = {cursor_bases(search->arena, record), cursor_fields(search->arena, record)};
    for (size_t index = 0; index < COUNT_OF(parts); index++)
        EACH(part, &parts[index])
            reach_methods(search, cursor_bare_type(*part));
}

static enum CXChildVisitResult follow(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Search *search = data;
    if (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_EnumConstantDecl ||
        (cursor_is_function(cursor) && clang_isCursorDefinition(cursor)))
        search->traits |= HOLDS_DEFINITION;
    if (cursor.kind == CXCursor_CUDAGlobalAttr || cursor.kind == CXCursor_LambdaExpr)
        search->traits |= HOLDS_KERNEL;
    if (cursor_is_record(cursor) && !cursor_is_in_template(cursor))
        reach_methods(search, cursor_bare_type(cursor));
    if (cursor.kind != CXCursor_DeclRefExpr && cursor.kind != CXCursor_MemberRefExpr &&
        cursor.kind != CXCursor_CallExpr)
        return CXChildVisit_Recurse;
    CXCursor function = clang_getCursorReferenced(cursor);
    if (is_instantiated(function) && is_users(function)) {
        CXCursor pattern = cursor_definition(clang_getSpecializedCursorTemplate(function));
        search->awaits_definition |= !clang_isCursorDefinition(pattern) &&
                                     !clang_isCursorDefinition(cursor_definition(function));
        reach(search, function);
        CXCursor owner = clang_getCursorSemanticParent(function);
        if (cursor_is_record(owner))
            reach_methods(search, cursor_bare_type(owner));
    }
    return CXChildVisit_Recurse;
}

static void search_from(Search *search, CXCursor declaration) {
    if (follow(declaration, declaration, search) == CXChildVisit_Recurse)
        clang_visitChildren(declaration, follow, search);
}

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Search *search = data;
    if (clang_isDeclaration(cursor.kind))
        PUSH(search->arena, &search->found, cursor);
    return CXChildVisit_Continue;
}

static Cursors declarations_in(Arena *arena, CXCursor scope) {
    Search search = {.arena = arena};
    clang_visitChildren(scope, collect, &search);
    return search.found;
}

// Returns false if the lowering needs the declaration and nothing leads to it.
static bool account_for(Search *search, CXCursor declaration, Builder *index) {
    int64_t value = 0;
    if (!is_users(declaration) || !see(search, declaration))
        return true;
    if (declaration.kind != CXCursor_VarDecl)
        return !cursor_is_function(declaration) || clang_CXXMethod_isDefaulted(declaration);
    if (cursor_integer_constant(declaration, &value))
        builder_format(search->arena, index, "=%" PRId64 " %s\n", value,
                       cursor_name(search->arena, declaration));
    return clang_isConstQualifiedType(clang_getCursorType(declaration)) &&
           cursor_bare_type(declaration).kind <= CXType_LastBuiltin;
}

const char *declarations_index(Arena *arena, CXTranslationUnit parsed) {
    Cursors top = declarations_in(arena, clang_getTranslationUnitCursor(parsed));
    Search search = {.arena = arena};
    Builder index = {0};
    bool is_whole = false;
    EACH(scope, &top) {
        if (scope->kind != CXCursor_LinkageSpec)
            continue;
        Cursors own = declarations_in(arena, *scope);
        is_whole =
            own.count && text_starts_with(cursor_name(arena, own.items[own.count - 1]), MARKER);
        for (size_t number = 0; number < own.count; number++) {
            search.traits = 0;
            if (is_users(own.items[number]))
                search_from(&search, own.items[number]);
            if (search.traits)
                builder_format(arena, &index, "%zu %u\n", number, search.traits);
        }
        break;
    }
    EACH(declaration, &top)
        is_whole &= account_for(&search, *declaration, &index);
    return is_whole && !search.awaits_definition ? builder_text(&index) : NULL;
}

static void list_declaration(Arena *arena, Declarations *list, CXCursor cursor, unsigned traits) {
    if (traits & HOLDS_DEFINITION)
        PUSH(arena, &list->cursors, cursor);
    if (traits & HOLDS_KERNEL)
        PUSH(arena, &list->with_kernels, cursor);
}

static void read_header(Search *search, CXCursor anchor, const char *index, Declarations *list) {
    Arena *arena = search->arena;
    CXCursor marker = clang_getTypeDeclaration(cursor_bare_type(anchor));
    Cursors own = declarations_in(arena, clang_getCursorLexicalParent(marker));
    for (char *end; *index; index = strchr(end, '\n') + 1) {
        int64_t number = strtoll(index + (*index == '='), &end, 10);
        if (*index == '=') {
            PUSH(arena, &list->constants,
                 {arena_substring(arena, end + 1, strcspn(end + 1, "\n")), number});
        } else if ((size_t)number < own.count) {
            unsigned traits = (unsigned)strtoul(end, &end, 10);
            list_declaration(arena, list, own.items[number], traits);
            if (traits & HOLDS_INSTANTIATION)
                search_from(search, own.items[number]);
        }
    }
}

static bool is_anchor(Arena *arena, CXCursor cursor) {
    return cursor.kind == CXCursor_TypedefDecl && !is_users(cursor) &&
           text_starts_with(cursor_name(arena, cursor), MARKER);
}

// Where the instantiations that end a parse begin.
static size_t end_of_written(Search *search, const Cursors *local) {
    size_t end = local->count;
    for (; end; end--) {
        CXCursor last = local->items[end - 1];
        if (is_anchor(search->arena, last) || (is_users(last) && !is_instantiated(last)))
            break;
        see(search, last);
    }
    return end;
}

// The order is that of a plain parse, in which instantiations come last.
Declarations declarations_list(Arena *arena, CXTranslationUnit parsed, const Strings *indices) {
    Cursors local = declarations_in(arena, clang_getTranslationUnitCursor(parsed));
    if (!indices->count)
        return (Declarations){.parsed = parsed, .cursors = local, .with_kernels = local};
    Declarations list = {.parsed = parsed};
    Search search = {.arena = arena};
    size_t written = end_of_written(&search, &local), read = 0;
    for (size_t at = 0; at < written; at++) {
        if (read < indices->count && is_anchor(arena, local.items[at]))
            read_header(&search, local.items[at], indices->items[read++], &list);
        list_declaration(arena, &list, local.items[at], HOLDS_ANYTHING);
    }
    EACH(function, &search.found)
        list_declaration(arena, &list, *function, HOLDS_ANYTHING);
    for (size_t at = written; at < local.count; at++)
        list_declaration(arena, &list, local.items[at], HOLDS_ANYTHING);
    return list;
}
