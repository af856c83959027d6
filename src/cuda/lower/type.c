// Turns clang's types into the IR's, and gives declarations the names that models know them by.
#include "base/text.h"
#include "cuda/lower/lowering.h"

#include <inttypes.h>
#include <string.h>

// The C interface has no call that says a class is a closure.
static bool is_closure(const char *name) {
    return text_starts_with(name, "(lambda");
}

// cooperative_groups::__v1 is an inline namespace in all but its declaration, and
// __cudalint_removed is none that the user wrote.
static bool is_transparent(CXCursor scope, const char *name) {
    if (scope.kind == CXCursor_Namespace)
        return !*name || *name == '(' || text_among(name, "__v1 __cudalint_removed") ||
               clang_Cursor_isInlineNamespace(scope);
    return scope.kind == CXCursor_LinkageSpec || scope.kind == CXCursor_UnexposedDecl;
}

static const char *simple_name(Lowering *lowering, CXCursor declaration) {
    if (declaration.kind == CXCursor_Constructor || declaration.kind == CXCursor_Destructor)
        return arena_format(lowering->arena, "%s%s",
                            declaration.kind == CXCursor_Destructor ? "~" : "",
                            simple_name(lowering, clang_getCursorSemanticParent(declaration)));
    const char *name = cursor_name(lowering->arena, declaration);
    return is_closure(name) ? "lambda" : name;
}

const char *type_qualified_name(Lowering *lowering, CXCursor declaration) {
    const char *name = simple_name(lowering, declaration);
    for (CXCursor scope = clang_getCursorSemanticParent(declaration);
         clang_isDeclaration(scope.kind) && !cursor_is_function(scope);
         scope = clang_getCursorSemanticParent(scope)) {
        const char *outer = simple_name(lowering, scope);
        if (!is_transparent(scope, outer))
            name = arena_format(lowering->arena, "%s::%s", outer, name);
    }
    map_put(lowering->arena, &lowering->outermost_names, name, strcspn(name, ":"), name);
    return name;
}

// Read as signed, `true` would be -1.
static int64_t integer_argument(CXCursor declaration, int index) {
    return clang_Cursor_getTemplateArgumentUnsignedValue(declaration, index) == 1
               ? 1
               : clang_Cursor_getTemplateArgumentValue(declaration, index);
}

IrTemplateArguments type_function_arguments(Lowering *lowering, CXCursor function) {
    function.kind = CXCursor_FunctionDecl; // libclang answers for methods too, if asked this way
    IrTemplateArguments arguments = {0};
    int count = clang_Cursor_getNumTemplateArguments(function);
    for (int index = 0; index < count; index++) {
        enum CXTemplateArgumentKind kind = clang_Cursor_getTemplateArgumentKind(function, index);
        IrTemplateArgument argument = {0};
        if (kind == CXTemplateArgumentKind_Pack)
            continue;
        if (kind == CXTemplateArgumentKind_Type)
            argument.type =
                type_of(lowering, clang_Cursor_getTemplateArgumentType(function, index));
        else if (kind == CXTemplateArgumentKind_Integral)
            argument.value = integer_argument(function, index);
        PUSH(lowering->arena, &arguments, argument);
    }
    return arguments;
}

static void add_template_arguments(Lowering *lowering, IrType *type, CXType source) {
    CXCursor declaration = clang_getTypeDeclaration(source);
    int count = clang_Type_getNumTemplateArguments(source);
    for (int index = 0; index < count; index++) {
        CXType given = clang_Type_getTemplateArgumentAsType(source, index);
        IrTemplateArgument argument = {0};
        if (given.kind != CXType_Invalid)
            argument.type = type_of(lowering, given);
        else if (clang_Cursor_getTemplateArgumentKind(declaration, index) ==
                 CXTemplateArgumentKind_Integral)
            argument.value = integer_argument(declaration, index);
        PUSH(lowering->arena, &type->template_arguments, argument);
    }
}

static IrType *pointer_type(Lowering *lowering, CXType source) {
    CXType target = clang_getPointeeType(source);
    IrType *plain = ir_pointer_to(lowering->unit, type_of(lowering, target));
    bool is_const = clang_isConstQualifiedType(target);
    bool is_volatile = clang_isVolatileQualifiedType(target);
    if (!is_const && !is_volatile && source.kind == CXType_Pointer)
        return plain;
    IrType *type = arena_copy(lowering->arena, plain, sizeof *plain);
    type->spelling = cursor_keep(lowering->arena, clang_getTypeSpelling(source));
    type->const_target = is_const;
    type->volatile_target = is_volatile;
    type->pointer = NULL;
    return type;
}

IrType *type_array_of(Lowering *lowering, IrType *element, int64_t count) {
    const char *base = type_innermost(element)->spelling;
    const char *bound = count ? arena_format(lowering->arena, "%" PRId64, count) : "";
    const char *spelling =
        arena_format(lowering->arena, "%s[%s]%s", base, bound, element->spelling + strlen(base));
    IrType *type = ir_type(lowering->unit, TYPE_ARRAY, spelling, element->size * count);
    type->element = element;
    type->count = count;
    type->alignment = element->alignment;
    return type;
}

// Vectors and complex numbers are arrays too.
static IrType *array_type(Lowering *lowering, CXType source) {
    int64_t count = source.kind == CXType_Complex ? 2 : clang_getNumElements(source);
    return type_array_of(lowering, type_of(lowering, clang_getElementType(source)),
                         count > 0 ? count : 0);
}

static IrType *named_type(Lowering *lowering, IrTypeKind kind, CXType source) {
    bool has_layout = kind != TYPE_FUNCTION && source.kind != CXType_Auto;
    int64_t size = has_layout ? clang_Type_getSizeOf(source) : 0;
    const char *spelling = cursor_keep(lowering->arena, clang_getTypeSpelling(source));
    // C and C++ must spell the records that they share alike.
    if (kind == TYPE_RECORD &&
        (text_starts_with(spelling, "struct ") || text_starts_with(spelling, "union ")))
        spelling = strchr(spelling, ' ') + 1;
    IrType *type = ir_type(lowering->unit, kind, spelling, size > 0 ? size : 0);
    if (size > 0)
        type->alignment = clang_Type_getAlignOf(source);
    if (source.kind == CXType_Record || source.kind == CXType_Enum) {
        CXCursor declaration = cursor_definition(clang_getTypeDeclaration(source));
        type->name = type_qualified_name(lowering, declaration);
        type->is_library = !span_source(lowering, declaration);
        if (type->is_library)
            map_add_string(lowering->arena, &lowering->class_names,
                           simple_name(lowering, declaration));
        type->is_union = declaration.kind == CXCursor_UnionDecl;
        type->is_closure = is_closure(cursor_name(lowering->arena, declaration));
        type->link_name = link_name_of_record(lowering, type, declaration);
    }
    return type;
}

static IrType *integer_type(Lowering *lowering, CXType source) {
    IrType *type = named_type(lowering, TYPE_INTEGER, source);
    if (source.kind == CXType_Enum)
        source = cursor_plain_type(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(source)));
    type->is_signed = source.kind >= CXType_Char_S && source.kind <= CXType_Int128;
    return type;
}

static IrType *make_type(Lowering *lowering, CXType source) {
    IrUnit *unit = lowering->unit;
    switch (source.kind) {
    case CXType_Void:
    case CXType_Invalid:

        return unit->void_type;
    case CXType_Bool:
        return unit->bool_type;
    case CXType_Char_S:
        return unit->char_type;
    case CXType_Int:
        return unit->int_type;
    case CXType_UInt:
        return unit->unsigned_type;
    case CXType_Long:
        return unit->long_type;
    case CXType_ULong:
        return unit->size_type;
    case CXType_NullPtr:
        return ir_pointer_to(unit, unit->void_type);
    case CXType_Float:
    case CXType_Double:
    case CXType_LongDouble:
    case CXType_Float128:
    case CXType_Half:
    case CXType_Float16:
    case CXType_BFloat16:
        return named_type(lowering, TYPE_FLOAT, source);
    case CXType_Pointer:
    case CXType_LValueReference:
    case CXType_RValueReference:
        return pointer_type(lowering, source);
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
    case CXType_Vector:
    case CXType_ExtVector:
    case CXType_Complex:
        return array_type(lowering, source);
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        return named_type(lowering, TYPE_FUNCTION, source);
    case CXType_Record:
        return named_type(lowering, TYPE_RECORD, source);
    case CXType_Dependent: // these three are placeholders, mostly in code with errors
    case CXType_Overload:
    case CXType_Unexposed:
        return unit->long_type;
    default:
        return integer_type(lowering, source);
    }
}

static IrType *type_of_plain(Lowering *lowering, CXType source) {
    IrType *type = map_get_pointer(&lowering->types, cursor_type_identity(source));
    if (type)
        return type;
    type = make_type(lowering, source);
    map_put_pointer(lowering->arena, &lowering->types, cursor_type_identity(source), type);
    if (source.kind == CXType_Record) {
        record_describe(lowering, type, source);
        add_template_arguments(lowering, type, source);
        implied_add_argument(lowering, type, source);
    }
    return type;
}

// A type is also remembered as it is written, which saves asking for its plain form.
IrType *type_of(Lowering *lowering, CXType source) {
    IrType *type = map_get_pointer(&lowering->types, cursor_type_identity(source));
    if (!type) {
        type = type_of_plain(lowering, cursor_plain_type(source));
        map_put_pointer(lowering->arena, &lowering->types, cursor_type_identity(source), type);
    }
    return type;
}

IrType *type_of_cursor(Lowering *lowering, CXCursor cursor) {
    IrType *type = type_of(lowering, clang_getCursorType(cursor));
    if ((type->kind != TYPE_ARRAY && type->kind != TYPE_FUNCTION) || !cursor_is_decayed(cursor))
        return type;
    return ir_pointer_to(lowering->unit, type->kind == TYPE_ARRAY ? type->element : type);
}

IrType *type_innermost(IrType *type) {
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

bool type_is_aggregate(const IrType *type) {
    return type->kind == TYPE_RECORD || type->kind == TYPE_ARRAY;
}
