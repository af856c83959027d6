// Finds a generic lambda's call operator where libclang does not list it, which is when a library's
// signature needed its return type, as those of std::invoke and std::apply do. The library's
// instantiated bodies still lead to it, through the functions that the lambda is passed on to.
#include "cuda/lower/lowering.h"

typedef struct {
    Lowering *lowering;
    Record *closure;
    Map seen;
} Search;

static bool takes_closure(const Search *search, CXCursor function) {
    CXType signature = cursor_bare_type(function);
    for (int index = 0; index < clang_getNumArgTypes(signature); index++) {
        CXType type = clang_getNonReferenceType(clang_getArgType(signature, (unsigned)index));
        if (clang_equalTypes(cursor_plain_type(type), search->closure->type))
            return true;
    }
    return false;
}

static void search_calls(Search *search, CXCursor function) {
    Arena *arena = search->lowering->arena;
    Cursors calls = cursor_descendants(arena, cursor_definition(function), CXCursor_CallExpr);
    EACH(call, &calls) {
        CXCursor callee = clang_getCursorReferenced(*call);
        if (!cursor_is_function(callee) || map_get_pointer(&search->seen, cursor_identity(callee)))
            continue;
        map_put_pointer(arena, &search->seen, cursor_identity(callee), search);
        CXType owner = cursor_bare_type(clang_getCursorSemanticParent(callee));
        if (cursor_is_named(callee, "operator()") && clang_equalTypes(owner, search->closure->type))
            PUSH(arena, &search->closure->methods, callee);
        else if (takes_closure(search, callee))
            search_calls(search, callee);
    }
}

static bool has_call_operator(Lowering *lowering, IrType *type) {
    const Cursors *methods = record_methods(lowering, type);
    EACH(method, methods)
        if (cursor_is_named(*method, "operator()"))
            return true;
    return false;
}

void generic_find_operators(Lowering *lowering, const IrFunction *function, CXCursor declaration) {
    EACH(parameter, &function->parameters) {
        IrType *type = (*parameter)->type->element;
        if (type && type->is_closure && !type->is_library && !has_call_operator(lowering, type))
            search_calls(&(Search){.lowering = lowering, .closure = type->source}, declaration);
    }
}
