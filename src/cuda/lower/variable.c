// Variables with static storage, and which of them are constants that can stand in for their uses.
#include "cuda/lower/body.h"

void variable_describe(IrVariable *variable, CXType type) {
    type = clang_getCanonicalType(type);
    variable->is_reference = cursor_type_is_reference(type);
    variable->is_rvalue = type.kind == CXType_RValueReference;
    variable->is_restrict = clang_isRestrictQualifiedType(type);
    variable->is_volatile = clang_isVolatileQualifiedType(type) ||
                            clang_isVolatileQualifiedType(clang_getPointeeType(type));
    variable->is_const = clang_isConstQualifiedType(type) || variable->is_reference;
}

static Space space_of(Lowering *lowering, CXCursor declaration) {
    Cursors attributes = cursor_attributes(lowering->arena, declaration);
    if (cursor_has_kind(&attributes, CXCursor_CUDASharedAttr) ||
        cursor_is_marked(declaration, "cudalint:shared"))
        return SPACE_SHARED;
    if (cursor_annotation(lowering->arena, &attributes, "cudalint:managed"))
        return SPACE_MANAGED;
    if (cursor_has_kind(&attributes, CXCursor_CUDAConstantAttr))
        return SPACE_CONSTANT;
    if (cursor_has_kind(&attributes, CXCursor_CUDADeviceAttr))
        return SPACE_DEVICE;
    CXCursor parent = clang_getCursorSemanticParent(declaration);
    return cursor_is_function(parent) && !function_of(lowering, parent)->on_host ? SPACE_DEVICE
                                                                                 : SPACE_STATIC;
}

// A static member's initialiser may be on its declaration in the class, not on its definition.
static CXCursor initializer_of(CXCursor declaration) {
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(cursor_definition(declaration));
    return cursor_exists(initializer)
               ? initializer
               : clang_Cursor_getVarDeclInitializer(clang_getCanonicalCursor(declaration));
}

static bool is_constant(const IrVariable *variable, CXCursor initializer) {
    int64_t integer = 0;
    double real = 0;
    return variable->is_const && !variable->is_volatile && !variable->is_reference &&
           ir_is_scalar(variable->type) && cursor_exists(initializer) &&
           (cursor_integer(initializer, &integer) || cursor_real(initializer, &real));
}

static IrVariable *make_variable(Lowering *lowering, CXCursor declaration) {
    CXCursor definition = cursor_definition(declaration);
    IrVariable *variable = NEW(lowering->arena, IrVariable);
    *variable =
        (IrVariable){.name = cursor_name(lowering->arena, definition),
                     .type = type_of_cursor(lowering, definition),
                     .location = span_of_name(lowering, definition),
                     .space = space_of(lowering, definition),
                     .is_internal = clang_getCursorLinkage(definition) != CXLinkage_External};
    variable_describe(variable, clang_getCursorType(definition));
    if (variable->location.file && variable->space != SPACE_SHARED)
        variable->link_name = link_name_of_symbol(lowering, definition);
    // A static member is always declared apart, so it counts only if its class is in a header.
    CXCursor first = clang_getCanonicalCursor(definition);
    variable->is_announced = !clang_equalCursors(first, definition) &&
                             (clang_Cursor_hasVarDeclExternalStorage(first) == 1 ||
                              !clang_Location_isFromMainFile(clang_getCursorLocation(first)));
    bool declares_only = clang_Cursor_hasVarDeclExternalStorage(definition) == 1 ||
                         cursor_is_record(clang_getCursorLexicalParent(definition));
    variable->is_extern = declares_only && !clang_isCursorDefinition(definition) &&
                          !cursor_exists(initializer_of(definition));
    return variable;
}

// Each parse keeps its own constants, whose values may depend on __CUDA_ARCH__.
static IrVariable *shared_variable(Lowering *lowering, CXCursor declaration, IrVariable *made) {
    if (!lowering->device || !made->location.file || made->space == SPACE_SHARED)
        return made;
    const char *symbol = device_symbol(lowering, declaration);
    IrVariable *earlier = *symbol ? map_get_string(&lowering->symbols, symbol) : NULL;
    if (!earlier)
        map_put_string(lowering->arena, &lowering->symbols, symbol, made);
    return earlier ? earlier : made;
}

IrVariable *variable_static(Lowering *lowering, CXCursor declaration) {
    // Every kernel that declares `extern __shared__ T name[]` gets a variable of its own.
    bool is_local = cursor_is_function(clang_getCursorLexicalParent(declaration));
    if (!is_local || space_of(lowering, declaration) != SPACE_SHARED)
        declaration = clang_getCanonicalCursor(declaration);
    IrVariable *variable = map_get_pointer(&lowering->variables, cursor_identity(declaration));
    if (variable)
        return variable;
    IrVariable *made = make_variable(lowering, declaration);
    CXCursor initializer = initializer_of(declaration);
    bool constant = is_constant(made, initializer);
    variable = constant ? made : shared_variable(lowering, declaration, made);
    map_put_pointer(lowering->arena, &lowering->variables, cursor_identity(declaration), variable);
    if (variable != made || made->space == SPACE_SHARED)
        return variable;
    if (made->location.file && made->space == SPACE_STATIC)
        made->slot = ++*MAP_VALUE(lowering->arena, &lowering->namesakes, made->name, int);
    if (constant)
        map_put_pointer(lowering->arena, &lowering->constants, made,
                        arena_copy(lowering->arena, &initializer, sizeof initializer));
    if (!made->location.file && !constant)
        made->is_extern = true;
    else if (!cursor_exists(initializer) || variable_needs_frame(lowering, declaration))
        made->is_const = false;
    else
        made->initializer = body_static_initializer(lowering, made, initializer);
    if (made->location.file && made->space == SPACE_STATIC)
        PUSH(lowering->arena, &lowering->unit->statics, made);
    if (made->location.file)
        remark_if_removed(lowering, clang_getTypeDeclaration(cursor_bare_type(declaration)),
                          made->location);
    return made;
}

const CXCursor *variable_constant(Lowering *lowering, const IrVariable *variable) {
    return variable->is_const ? map_get_pointer(&lowering->constants, variable) : NULL;
}

static bool declaration_measures(Lowering *lowering, CXCursor declaration) {
    const char *known = map_get_pointer(&lowering->measuring, cursor_identity(declaration));
    if (known)
        return *known;
    map_put_pointer(lowering->arena, &lowering->measuring, cursor_identity(declaration), "");
    CXCursor code = cursor_is_function(declaration)
                        ? cursor_last_child(cursor_definition(declaration))
                        : initializer_of(declaration);
    bool measures = cursor_exists(code) && span_source(lowering, declaration) &&
                    variable_measures(lowering, code);
    if (measures)
        map_put_pointer(lowering->arena, &lowering->measuring, cursor_identity(declaration), "yes");
    return measures;
}

static enum CXChildVisitResult find_sizeof(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    if (cursor.kind == CXCursor_UnaryExpr)
        return CXChildVisit_Break;
    if (cursor.kind != CXCursor_DeclRefExpr)
        return CXChildVisit_Recurse;
    CXCursor named = clang_getCursorReferenced(cursor);
    bool has_code = cursor_is_function(named) || cursor_is_variable(named);
    return has_code && declaration_measures(data, named) ? CXChildVisit_Break
                                                         : CXChildVisit_Continue;
}

bool variable_measures(Lowering *lowering, CXCursor expression) {
    enum CXChildVisitResult result = find_sizeof(expression, expression, lowering);
    return result == CXChildVisit_Recurse ? clang_visitChildren(expression, find_sizeof, lowering)
                                          : result == CXChildVisit_Break;
}

static enum CXChildVisitResult find_frame_use(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    (void)data;
    CXCursor named = cursor_named_declaration(cursor);
    int64_t value = 0;
    if (cursor.kind == CXCursor_UnaryExpr ||
        (cursor_is_automatic(named) && cursor_integer(cursor, &value)))
        return CXChildVisit_Continue;
    bool uses = cursor_is_automatic(named) || cursor.kind == CXCursor_CXXThisExpr ||
                cursor.kind == CXCursor_MemberRefExpr || cursor.kind == CXCursor_LambdaExpr;
    return uses ? CXChildVisit_Break : CXChildVisit_Recurse;
}

bool variable_needs_frame(Lowering *lowering, CXCursor declaration) {
    return cursor_is_function(clang_getCursorLexicalParent(declaration)) &&
           cursor_exists(initializer_of(declaration)) &&
           clang_visitChildren(declaration, find_frame_use, lowering);
}
