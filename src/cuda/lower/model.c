// Finds the models that are written in C++. They are precompiled with the prelude, and libclang
// reads no more of them than is asked for here.
#include "base/text.h"
#include "cuda/lower/lowering.h"

#include <string.h>

// The patterns in a declaration's MODEL, or else its own name.
static const char *modelled_names(Arena *arena, CXCursor declaration) {
    Cursors attributes = cursor_attributes(arena, declaration);
    const char *names = cursor_annotation(arena, &attributes, "cudalint:models:");
    return names ? names : cursor_name(arena, declaration);
}

static void list_namespaces(Lowering *lowering, const Cursors *cursors) {
    EACH(space, cursors) {
        if (space->kind != CXCursor_Namespace || !cursor_is_named(*space, "__cudalint"))
            continue;
        Cursors declarations = cursor_children(lowering->arena, *space);
        EACH(declaration, &declarations)
            if (clang_Cursor_hasAttrs(*declaration) && cursor_is_record(*declaration))
                PUSH(lowering->arena, &lowering->models,
                     {modelled_names(lowering->arena, *declaration), *declaration});
    }
}

typedef struct {
    Arena *arena;
    Cursors namespaces; // before the anchor
    CXCursor anchor;
} Opening;

static enum CXChildVisitResult find_anchor(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Opening *opening = data;
    bool is_found =
        cursor.kind == CXCursor_TypedefDecl && cursor_is_named(cursor, "__cudalint_anchor");
    if (cursor.kind == CXCursor_Namespace)
        PUSH(opening->arena, &opening->namespaces, cursor);
    opening->anchor = cursor;
    return is_found ? CXChildVisit_Break : CXChildVisit_Continue;
}

// A walk over the unit leaves out what is precompiled, and a look-up by place would load every
// layer's files. So each parse begins with the project's own models, and then a typedef of one of
// the built-in structs, whose namespaces all lie in one `extern "C++"`.
static void list_models(Lowering *lowering) {
    Opening opening = {lowering->arena, .anchor = clang_getNullCursor()};
    clang_visitChildren(clang_getTranslationUnitCursor(lowering->host), find_anchor, &opening);
    list_namespaces(lowering, &opening.namespaces);
    CXCursor space =
        clang_getCursorLexicalParent(clang_getTypeDeclaration(cursor_bare_type(opening.anchor)));
    Cursors built_in = cursor_children(lowering->arena, clang_getCursorLexicalParent(space));
    list_namespaces(lowering, &built_in);
}

IrFunction *model_find(IrUnit *unit, const char *scope, const char *member) {
    Lowering *lowering = unit->front_end;
    if (!lowering->models.count)
        list_models(lowering);
    EACH(model, &lowering->models) {
        if (!name_matches(scope, model->scopes))
            continue;
        Cursors methods = cursor_children(lowering->arena, model->record);
        EACH(method, &methods)
            if (method->kind == CXCursor_CXXMethod &&
                name_matches(member, modelled_names(lowering->arena, *method)))
                return function_of(lowering, *method);
    }
    return NULL;
}

// A library's models are only worth lowering if the code so far has named something in its
// namespace. Those of the standard library go by the class, which other libraries may offer too;
// but a project's models may use any.
static bool may_apply_in(Lowering *lowering, const char *scope) {
    size_t length = strcspn(scope, ": "), whole = strcspn(scope, " "), prefix = strlen("std::");
    if (text_starts_with(scope, "std::") && strcspn(scope + prefix, ":*?[@") >= whole - prefix)
        return lowering->unit->job->model_files.count ||
               map_get(&lowering->class_names, scope + prefix, whole - prefix);
    return !length || text_starts_with(scope, "std") || text_starts_with(scope, "__cudalint") ||
           strcspn(scope, "*?[@") < length || map_get(&lowering->outermost_names, scope, length);
}

static bool may_apply(Lowering *lowering, const char *scopes) {
    for (const char *scope = scopes; *scope; scope += strspn(scope, " ")) {
        if (may_apply_in(lowering, scope))
            return true;
        scope += strcspn(scope, " ");
    }
    return false;
}

IrModels model_list(IrUnit *unit) {
    Lowering *lowering = unit->front_end;
    IrModels models = {0};
    if (!lowering->models.count)
        list_models(lowering);
    EACH(model, &lowering->models) {
        if (!may_apply(lowering, model->scopes))
            continue;
        Cursors methods = cursor_children(lowering->arena, model->record);
        EACH(method, &methods)
            if (method->kind == CXCursor_CXXMethod)
                PUSH(lowering->arena, &models,
                     {model->scopes, modelled_names(lowering->arena, *method),
                      function_of(lowering, *method)});
    }
    return models;
}
