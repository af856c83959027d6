// Finds the models that are written in C++. They are precompiled with the prelude, and libclang
// reads no more of them than is asked for here.
#include "base/text.h"
#include "cuda/lower/lowering.h"

// The patterns in a declaration's MODEL, or else its own name.
static const char *modelled_names(Arena *arena, CXCursor declaration) {
    Cursors attributes = cursor_attributes(arena, declaration);
    const char *names = cursor_annotation(arena, &attributes, "cudalint:models:");
    return names ? names : cursor_name(arena, declaration);
}

static enum CXChildVisitResult find_anchor(CXCursor cursor, CXCursor parent, CXClientData anchor) {
    (void)parent;
    *(CXCursor *)anchor = cursor;
    bool is_found =
        cursor.kind == CXCursor_TypedefDecl && cursor_is_named(cursor, "__cudalint_anchor");
    return is_found ? CXChildVisit_Break : CXChildVisit_Continue;
}

// A walk over the unit leaves out what is precompiled, and a look-up by place would load every
// layer's files. So each parse begins with a typedef of one of the models' structs.
static void list_models(Lowering *lowering) {
    CXCursor anchor = clang_getNullCursor();
    clang_visitChildren(clang_getTranslationUnitCursor(lowering->host), find_anchor, &anchor);
    CXCursor space =
        clang_getCursorLexicalParent(clang_getTypeDeclaration(cursor_bare_type(anchor)));
    Cursors declarations = cursor_children(lowering->arena, space);
    EACH(declaration, &declarations)
        if (clang_Cursor_hasAttrs(*declaration) && cursor_is_record(*declaration))
            PUSH(lowering->arena, &lowering->models,
                 {modelled_names(lowering->arena, *declaration), *declaration});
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

IrModels model_list(IrUnit *unit) {
    Lowering *lowering = unit->front_end;
    IrModels models = {0};
    if (!lowering->models.count)
        list_models(lowering);
    EACH(model, &lowering->models) {
        Cursors methods = cursor_children(lowering->arena, model->record);
        EACH(method, &methods)
            if (method->kind == CXCursor_CXXMethod)
                PUSH(lowering->arena, &models,
                     {model->scopes, modelled_names(lowering->arena, *method),
                      function_of(lowering, *method)});
    }
    return models;
}
