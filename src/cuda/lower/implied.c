// Some of what a model needs to know of a library's class is settled when the library is
// configured, and is in none of its template arguments. This reads it from the class's members, and
// adds it as a last template argument.
#include "base/text.h"
#include "cuda/lower/lowering.h"

static IrType *member_type(Lowering *lowering, CXType record, const char *name) {
    Cursors members =
        cursor_children(lowering->arena, cursor_definition(clang_getTypeDeclaration(record)));
    EACH(member, &members)
        if (cursor_is_named(*member, name))
            return type_of(lowering, clang_getCursorType(*member));
    return NULL;
}

static IrType *field_type(Lowering *lowering, CXType record, const char *name) {
    Cursors fields = cursor_fields(lowering->arena, record);
    EACH(field, &fields)
        if (cursor_is_named(*field, name))
            return type_of_cursor(lowering, *field);
    IrType *found = NULL;
    Cursors bases = cursor_bases(lowering->arena, record);
    EACH(base, &bases)
        found = found ? found : field_type(lowering, cursor_bare_type(*base), name);
    return found;
}

// libclang does not show the member types of an instantiation. But one of a view's constructors
// takes the scratch memory of its execution space, and that space names its preferred memory.
static IrType *preferred_memory(Lowering *lowering, IrType *view) {
    const Cursors *methods = record_methods(lowering, view);
    EACH(method, methods) {
        if (method->kind != CXCursor_Constructor || clang_Cursor_getNumArguments(*method) < 1)
            continue;
        CXType first = cursor_plain_type(
            clang_getNonReferenceType(clang_getArgType(clang_getCursorType(*method), 0)));
        if (cursor_is_named(clang_getTypeDeclaration(first), "ScratchMemorySpace"))
            return member_type(lowering,
                               cursor_plain_type(clang_Type_getTemplateArgumentAsType(first, 0)),
                               "memory_space");
    }
    return NULL;
}

// Only if CudaSpace is built as unified memory does it allocate for any execution space.
static bool serves_any_space(Lowering *lowering, CXType memory) {
    Cursors members =
        cursor_children(lowering->arena, cursor_definition(clang_getTypeDeclaration(memory)));
    EACH(member, &members)
        if (member->kind == CXCursor_FunctionTemplate && cursor_is_named(*member, "allocate"))
            return true;
    return false;
}

void implied_add_argument(Lowering *lowering, IrType *type, CXType source) {
    if (!type->is_library || !type->size)
        return;
    IrTemplateArgument argument = {0};
    if (text_equal(type->name, "Kokkos::View"))
        argument.type = preferred_memory(lowering, type);
    else if (text_equal(type->name, "Kokkos::DualView"))
        argument.type = field_type(lowering, source, "d_view");
    else if (text_equal(type->name, "Kokkos::CudaSpace"))
        argument.value = serves_any_space(lowering, source);
    else if (text_among(type->name,
                        "amrex::MultiFab amrex::iMultiFab amrex::FabArray amrex::FabArrayBase"))
        argument.type = field_type(lowering, source, "n_grow"); // its size gives the dimensions
    if (argument.type || argument.value)
        PUSH(lowering->arena, &type->template_arguments, argument);
}
