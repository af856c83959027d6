// Makes the IrFunction for a declaration: its name, signature and attributes, but not its body.
#include "base/scan.h"
#include "base/text.h"
#include "cuda/lower/lowering.h"

#include <string.h>

CXCursor function_cursor(const IrFunction *function) {
    return function->source ? *(CXCursor *)function->source : clang_getNullCursor();
}

// Clang declares a builtin where it is first used, with nothing before its name.
bool function_is_library(Lowering *lowering, CXCursor declaration) {
    if (clang_isCursorDefinition(cursor_definition(declaration)))
        return !span_source(lowering, cursor_definition(declaration));
    CXCursor first = clang_getCanonicalCursor(declaration);
    return !span_source(lowering, first) ||
           (first.kind == CXCursor_FunctionDecl &&
            clang_equalLocations(clang_getCursorLocation(first),
                                 clang_getRangeStart(clang_getCursorExtent(first))));
}

bool function_is_defaulted(CXCursor declaration) {
    return clang_CXXMethod_isDefaulted(cursor_definition(declaration));
}

IrVariable *function_add_parameter(Lowering *lowering, IrFunction *function, const char *name,
                                   IrType *type) {
    if (type->kind == TYPE_ARRAY)
        type = ir_pointer_to(lowering->unit, type->element);
    bool by_value = type_is_aggregate(type);
    IrVariable *parameter =
        ir_local(lowering->unit, function, name,
                 by_value ? ir_pointer_to(lowering->unit, type) : type, function->location);
    parameter->by_value = by_value;
    PUSH(lowering->arena, &function->parameters, parameter);
    return parameter;
}

static void begin_signature(Lowering *lowering, IrFunction *function, IrType *self) {
    IrUnit *unit = lowering->unit;
    if (type_is_aggregate(function->return_type))
        function->result = ir_local(unit, function, "result",
                                    ir_pointer_to(unit, function->return_type), function->location);
    if (self)
        function->self = ir_local(unit, function, "this", self, function->location);
}

IrFunction *function_invent(Lowering *lowering, const char *name, IrType *owner, IrType *returned) {
    IrFunction *function = NEW(lowering->arena, IrFunction);
    *function = (IrFunction){.name = name,
                             .owner = owner,
                             .return_type = returned,
                             .is_library = true,
                             .on_host = true,
                             .on_device = true};
    begin_signature(lowering, function, owner ? ir_pointer_to(lowering->unit, owner) : NULL);
    return function;
}

IrFunction *function_invent_special(Lowering *lowering, IrType *owner, IrRole role) {
    const char *last = strrchr(owner->name, ':');
    const char *name =
        arena_format(lowering->arena, "%s::%s%s", owner->name, role == ROLE_DESTRUCTOR ? "~" : "",
                     last ? last + 1 : owner->name);
    IrFunction *function = function_invent(lowering, name, owner, lowering->unit->void_type);
    function->role = role;
    return function;
}

static IrType *self_type(Lowering *lowering, const IrFunction *function, CXCursor cursor) {
    if (!function->owner || clang_CXXMethod_isStatic(cursor))
        return NULL;
    IrType *plain = ir_pointer_to(lowering->unit, function->owner);
    if (!clang_CXXMethod_isConst(cursor))
        return plain;
    IrType *type = arena_copy(lowering->arena, plain, sizeof *plain);
    type->const_target = true;
    type->pointer = NULL;
    return type;
}

// The function's type has its parameters as they are passed, with arrays decayed to pointers.
static void read_signature(Lowering *lowering, IrFunction *function, CXCursor cursor) {
    CXType signature = cursor_bare_type(cursor);
    function->return_type = type_of(lowering, clang_getResultType(signature));
    function->returns_reference = cursor_type_is_reference(clang_getResultType(signature));
    begin_signature(lowering, function, self_type(lowering, function, cursor));
    int count = clang_getNumArgTypes(signature);
    for (int index = 0; index < count; index++) {
        CXCursor declaration = clang_Cursor_getArgument(cursor, index);
        CXType type = clang_getArgType(signature, index);
        IrVariable *parameter = function_add_parameter(
            lowering, function, cursor_name(lowering->arena, declaration), type_of(lowering, type));
        variable_describe(parameter, clang_getCursorType(declaration));
        parameter->is_const = false;
        if (!function->is_library)
            parameter->location = span_of_name(lowering, declaration);
    }
}

// It is read as a token, since a library's header is not among the unit's sources.
static bool attribute_says(CXCursor attribute, const char *words) {
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(attribute);
    CXSourceLocation start = clang_getCursorLocation(attribute);
    CXToken *token = NULL;
    unsigned count = 0;
    clang_tokenize(unit, clang_getRange(start, start), &token, &count);
    if (!count)
        return false;
    CXString word = clang_getTokenSpelling(unit, *token);
    bool says = text_among(clang_getCString(word), words);
    clang_disposeString(word);
    clang_disposeTokens(unit, token, count);
    return says;
}

static bool is_noreturn(CXCursor cursor, const Cursors *attributes) {
    EACH(attribute, attributes)
        if (attribute->kind == CXCursor_UnexposedAttr &&
            attribute_says(*attribute, "noreturn _Noreturn __noreturn__"))
            return true;
    CXString type = clang_getTypeSpelling(cursor_bare_type(cursor));
    const char *marker = strstr(clang_getCString(type), "__attribute__((noreturn))");
    bool marked = marker && !strchr(marker + strlen("__attribute__((noreturn))"), ',');
    clang_disposeString(type);
    return marked;
}

static bool is_constexpr(Lowering *lowering, CXCursor cursor) {
    if (!clang_Cursor_isFunctionInlined(cursor))
        return false;
    const char *text = span_spelling(lowering, cursor);
    for (; text && *text && !strchr("({;", *text); text = scan_next(text))
        if (scan_is(text, "constexpr") || scan_is(text, "consteval"))
            return true;
    return false;
}

static bool is_weak(Lowering *lowering, CXCursor cursor) {
    Cursors attributes = cursor_attributes(lowering->arena, cursor_definition(cursor));
    EACH(attribute, &attributes)
        if (attribute->kind == CXCursor_UnexposedAttr &&
            attribute_says(*attribute, "weak __weak__"))
            return true;
    return false;
}

// A lambda with no attributes runs wherever the function around it does.
static void infer_sides(Lowering *lowering, IrFunction *function, CXCursor cursor) {
    CXCursor outer = clang_getCursorSemanticParent(clang_getCursorSemanticParent(cursor));
    if (function->owner && function->owner->is_closure && cursor_is_function(outer)) {
        const IrFunction *enclosing = function_of(lowering, outer);
        function->on_host = enclosing->on_host;
        function->on_device = enclosing->on_device;
    } else {
        function->on_host = true;
        function->on_device = function_is_defaulted(cursor) || is_constexpr(lowering, cursor);
    }
}

static void read_attributes(Lowering *lowering, IrFunction *function, CXCursor cursor) {
    Cursors attributes = cursor_attributes(lowering->arena, cursor);
    function->is_kernel = cursor_has_kind(&attributes, CXCursor_CUDAGlobalAttr);
    function->on_host = cursor_has_kind(&attributes, CXCursor_CUDAHostAttr);
    function->on_device =
        function->is_kernel || cursor_has_kind(&attributes, CXCursor_CUDADeviceAttr);
    if (!function->on_host && !function->on_device)
        infer_sides(lowering, function, cursor);
    launch_bound_read(lowering, function, cursor, &attributes);
    function->is_noreturn =
        function->return_type->kind == TYPE_VOID && is_noreturn(cursor, &attributes);
}

static void read_overrides(Lowering *lowering, IrFunction *function, CXCursor cursor) {
    CXCursor *overridden = NULL;
    unsigned count = 0;
    clang_getOverriddenCursors(cursor, &overridden, &count);
    for (unsigned index = 0; index < count; index++) {
        IrFunction *base = function_of(lowering, overridden[index]);
        PUSH(lowering->arena, &function->overrides, base);
        EACH(further, &base->overrides)
            PUSH(lowering->arena, &function->overrides, *further);
    }
    if (overridden)
        clang_disposeOverriddenCursors(overridden);
}

static IrRole role_of(CXCursor cursor, const char *name) {
    if (cursor.kind == CXCursor_Constructor)
        return ROLE_CONSTRUCTOR;
    if (cursor.kind == CXCursor_Destructor)
        return ROLE_DESTRUCTOR;
    return text_ends_with(name, "::operator()") ? ROLE_CALL_OPERATOR : ROLE_FUNCTION;
}

static IrFunction *make_function(Lowering *lowering, CXCursor cursor) {
    IrFunction *function = NEW(lowering->arena, IrFunction);
    CXCursor parent = clang_getCursorSemanticParent(cursor);
    function->source = arena_copy(lowering->arena, &cursor, sizeof cursor);
    function->name = type_qualified_name(lowering, cursor);
    function->role = role_of(cursor, function->name);
    function->owner = cursor_is_record(parent) ? type_of_cursor(lowering, parent) : NULL;
    function->is_model = text_starts_with(function->name, "__cudalint::");
    function->is_library = !function->is_model && function_is_library(lowering, cursor);
    if (!function->is_library)
        function->location = span_of_name(lowering, cursor);
    function->is_main = text_equal(function->name, "main");
    function->is_virtual = clang_CXXMethod_isVirtual(cursor);
    function->is_internal = clang_getCursorLinkage(cursor) != CXLinkage_External;
    function->is_inline = clang_Cursor_isFunctionInlined(cursor) ||
                          cursor_exists(clang_getSpecializedCursorTemplate(cursor));
    if (!function->is_library && !function->is_model)
        function->link_name = link_name_of_symbol(lowering, cursor);
    function->is_weak = function->link_name && is_weak(lowering, cursor);
    function->template_arguments = type_function_arguments(lowering, cursor);
    read_signature(lowering, function, cursor);
    read_attributes(lowering, function, cursor);
    if (function->is_virtual)
        read_overrides(lowering, function, cursor);
    return function;
}

// Code that only runs on the device is read from the device's parse, and code that runs on both
// sides gets a twin from there.
static void attach_device_body(Lowering *lowering, IrFunction *function, CXCursor cursor) {
    bool from_device = clang_Cursor_getTranslationUnit(cursor) == lowering->device;
    CXCursor definition = from_device ? cursor : device_definition(lowering, cursor);
    if (!cursor_exists(definition))
        return;
    if (function->on_host) {
        function->device_twin = make_function(lowering, definition);
        function->device_twin->link_name = 0;
    } else {
        *(CXCursor *)function->source = definition;
    }
}

static IrFunction *shared_function(Lowering *lowering, CXCursor cursor) {
    const char *symbol = device_symbol(lowering, cursor);
    IrFunction *function = map_get_string(&lowering->symbols, symbol);
    if (!function) {
        function = make_function(lowering, cursor);
        map_put_string(lowering->arena, &lowering->symbols, symbol, function);
        if (function->on_device)
            attach_device_body(lowering, function, cursor);
    } else if (function->on_host && clang_Cursor_getTranslationUnit(cursor) == lowering->host) {
        *(CXCursor *)function->source = cursor;
    }
    return function;
}

IrFunction *function_of(Lowering *lowering, CXCursor declaration) {
    const void *identity = cursor_identity(clang_getCanonicalCursor(declaration));
    IrFunction *function = map_get_pointer(&lowering->functions, identity);
    if (!function) {
        CXCursor cursor = cursor_definition(declaration);
        bool is_shared = lowering->device && !function_is_library(lowering, cursor);
        function = is_shared ? shared_function(lowering, cursor) : make_function(lowering, cursor);
        map_put_pointer(lowering->arena, &lowering->functions, identity, function);
    }
    return function;
}
