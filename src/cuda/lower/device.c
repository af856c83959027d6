// Pairs what the host compiler sees with what the device compiler sees, by mangled name, and
// remarks where a launch depends on the two agreeing and they do not.
#include "base/text.h"
#include "cuda/lower/lowering.h"

#include <inttypes.h>
#include <string.h>

// The host names a kernel by its stub, whose longer name also changes the length before it.
const char *device_symbol(Lowering *lowering, CXCursor declaration) {
    static const char marker[] = "__device_stub__";
    Arena *arena = lowering->arena;
    const char *symbol = cursor_keep(arena, clang_Cursor_getMangling(declaration));
    const char *stub = strstr(symbol, marker);
    if (!stub || stub == symbol)
        return stub ? stub + strlen(marker) : symbol;
    size_t length = strlen(cursor_name(arena, declaration));
    size_t digits = strlen(arena_format(arena, "%zu", length + strlen(marker)));
    return arena_format(arena, "%.*s%zu%s", (int)((size_t)(stub - symbol) - digits), symbol, length,
                        stub + strlen(marker));
}

void device_add_function(Lowering *lowering, CXCursor function, const char *name) {
    Cursors *named = MAP_VALUE(lowering->arena, &lowering->device_functions, name, Cursors);
    PUSH(lowering->arena, named, function);
}

static void add_definition(Lowering *lowering, CXCursor function) {
    map_put_string(lowering->arena, &lowering->device_definitions,
                   device_symbol(lowering, function),
                   arena_copy(lowering->arena, &function, sizeof function));
}

static void add_lambdas(Lowering *lowering, CXCursor function) {
    Cursors lambdas = cursor_descendants(lowering->arena, function, CXCursor_LambdaExpr);
    EACH(lambda, &lambdas) {
        Cursors methods = cursor_methods(lowering->arena, cursor_bare_type(*lambda));
        EACH(method, &methods)
            if (cursor_is_named(*method, "operator()"))
                add_definition(lowering, *method);
    }
}

// Only the functions that are used are worth loading and mangling.
static void add_namesakes(Lowering *lowering, CXCursor function) {
    Cursors *named =
        map_get_string(&lowering->device_functions, cursor_name(lowering->arena, function));
    if (!named)
        return;
    EACH(namesake, named)
        if (clang_isCursorDefinition(*namesake))
            add_definition(lowering, *namesake);
    named->count = 0;
}

// Lambdas are indexed when one is first asked for, a function at a time.
CXCursor device_definition(Lowering *lowering, CXCursor host_function) {
    const char *symbol = device_symbol(lowering, host_function);
    add_namesakes(lowering, host_function);
    CXCursor outer = clang_getCursorSemanticParent(clang_getCursorSemanticParent(host_function));
    if (!map_get_string(&lowering->device_definitions, symbol) && cursor_is_function(outer)) {
        outer = device_definition(lowering, outer);
        if (cursor_exists(outer))
            add_lambdas(lowering, outer);
    }
    const CXCursor *found = map_get_string(&lowering->device_definitions, symbol);
    return found ? *found : clang_getNullCursor();
}

// A signature may be the host's, to which only a kernel's body would have completed a template.
bool device_needs_whole_host(Lowering *lowering, const IrFunction *function) {
    if (!lowering->is_hollow || function->on_host || !function->source)
        return false;
    EACH(parameter, &function->parameters) {
        const IrType *type = (*parameter)->type;
        while (type->element)
            type = type->element;
        if (!type->size && type->template_arguments.count &&
            clang_Cursor_getTranslationUnit(
                clang_getTypeDeclaration(((Record *)type->source)->type)) == lowering->host)
            return true;
    }
    CXCursor cursor = function_cursor(function);
    return function->is_kernel && clang_Cursor_getTranslationUnit(cursor) == lowering->host &&
           clang_isCursorDefinition(cursor) &&
           function->location.file == lowering->unit->sources.items->path;
}

static bool same_layout(const IrType *host, const IrType *device) {
    if (host->size != device->size || host->fields.count != device->fields.count)
        return false;
    for (size_t index = 0; index < host->fields.count; index++) {
        const IrField *left = host->fields.items[index], *right = device->fields.items[index];
        if (left->offset != right->offset || !same_layout(left->type, right->type))
            return false;
    }
    return true;
}

static void compare_parameter(Lowering *lowering, CXType host_type, CXType device_type,
                              Location launch) {
    IrType *host = type_of(lowering, host_type), *device = type_of(lowering, device_type);
    while (host->element && device->element) {
        host = host->element;
        device = device->element;
    }
    if (host->kind != TYPE_RECORD || host->is_library || !host->size || !device->size ||
        same_layout(host, device))
        return;
    CXCursor declaration = clang_getTypeDeclaration(((Record *)host->source)->type);
    const char *sizes =
        arena_format(lowering->arena, "%" PRId64 ":%" PRId64, host->size, device->size);
    remark_add(lowering, (IrRemark){"arch-dependent-layout", host->spelling, sizes, launch,
                                    span_of_name(lowering, declaration)});
}

void device_compare_launch(Lowering *lowering, CXCursor kernel, Location launch) {
    if (!lowering->device || clang_Cursor_getTranslationUnit(kernel) != lowering->host ||
        function_is_library(lowering, kernel) ||
        !clang_isCursorDefinition(cursor_definition(kernel)))
        return;
    CXCursor twin = device_definition(lowering, kernel);
    if (!cursor_exists(twin)) {
        const char *name = cursor_keep(lowering->arena, clang_getCursorDisplayName(kernel));
        if (lowering->unit->status == STATUS_ANALYZED)
            remark_add(lowering, (IrRemark){"arch-dependent-launch", name, NULL, launch,
                                            span_of_name(lowering, kernel)});
        return;
    }
    for (int index = 0; index < clang_Cursor_getNumArguments(kernel); index++)
        compare_parameter(lowering, clang_getArgType(cursor_bare_type(kernel), index),
                          clang_getArgType(cursor_bare_type(twin), index), launch);
}
