// Lists the kernels and the device lambdas that the user's files define, so that a run can say
// which of them it did not check. A template and its instantiations lie at one place and share one
// entry, which counts as compiled once the parse shows a definition there that is no template.
#include "cuda/lower/lowering.h"

typedef struct {
    Lowering *lowering;
    Map listed, compiled; // both by place
    CXCursor function;    // the host function whose lambdas are being listed
    bool in_template;
    bool has_lambdas;
} Census;

typedef struct {
    const char *file;
    uint64_t offset;
} Place;

static bool add_place(Census *census, Map *places, Location location) {
    Place place = {location.file, location.offset};
    bool is_new = !map_get(places, &place, sizeof place);
    map_put(census->lowering->arena, places, &place, sizeof place, census);
    return is_new;
}

// Returns whether the place is a new one.
static bool add_kernel(Census *census, Kernel kernel) {
    Location location = kernel.subject.location;
    if (kernel.is_compiled)
        add_place(census, &census->compiled, location);
    bool is_new = location.file && add_place(census, &census->listed, location);
    if (is_new)
        PUSH(census->lowering->arena, &census->lowering->unit->coverage.kernels, kernel);
    return is_new;
}

// A function template shows its attributes after its parameters.
static Cursors attributes_of(Arena *arena, CXCursor function) {
    return function.kind == CXCursor_FunctionTemplate ? cursor_children(arena, function)
                                                      : cursor_attributes(arena, function);
}

static bool is_device_only(const Cursors *attributes) {
    return cursor_has_kind(attributes, CXCursor_CUDADeviceAttr) &&
           !cursor_has_kind(attributes, CXCursor_CUDAHostAttr);
}

static enum CXChildVisitResult find_lambdas(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    if (cursor.kind != CXCursor_LambdaExpr)
        return CXChildVisit_Recurse;
    Census *census = data;
    Lowering *lowering = census->lowering;
    CXCursor closure = clang_getTypeDeclaration(cursor_bare_type(cursor));
    Cursors members = cursor_children(lowering->arena, closure);
    EACH(member, &members) {
        Cursors attributes = attributes_of(lowering->arena, *member);
        if (!cursor_is_named(*member, "operator()") ||
            !cursor_has_kind(&attributes, CXCursor_CUDADeviceAttr))
            continue;
        const char *outer = type_qualified_name(lowering, census->function);
        Subject subject = {arena_format(lowering->arena, "%s::lambda", outer),
                           span_of_name(lowering, *member)};
        bool is_compiled = !census->in_template && member->kind != CXCursor_FunctionTemplate;
        add_kernel(census, (Kernel){subject, is_compiled, .is_lambda = true});
        census->has_lambdas = true;
        return CXChildVisit_Continue;
    }
    return CXChildVisit_Recurse;
}

static void list_function(Lowering *lowering, CXCursor cursor) {
    IrFunction *function = function_of(lowering, cursor);
    EACH(listed, &lowering->unit->functions)
        if (*listed == function)
            return;
    PUSH(lowering->arena, &lowering->unit->functions, function);
}

// What is compiled and is no template deserves a look, even as an inline function in a header, or
// as a kernel that only the device compiler sees.
static void count_function(Census *census, CXCursor function) {
    Lowering *lowering = census->lowering;
    Cursors attributes = attributes_of(lowering->arena, function);
    bool in_template = cursor_is_in_template(function);
    bool is_plain = !in_template && !cursor_exists(clang_getSpecializedCursorTemplate(function));
    bool is_host_parse = clang_Cursor_getTranslationUnit(function) == lowering->host;
    if (cursor_has_kind(&attributes, CXCursor_CUDAGlobalAttr)) {
        Location location =
            is_plain ? function_of(lowering, function)->location : span_of_name(lowering, function);
        Kernel kernel = {{type_qualified_name(lowering, function), location},
                         .is_compiled = !in_template};
        if ((is_plain || is_host_parse) && add_kernel(census, kernel) && !is_host_parse)
            list_function(lowering, function);
        return;
    }
    if (!in_template && cursor_is_named(function, "operator()")) // perhaps a generic lambda's
        add_place(census, &census->compiled, span_of_name(lowering, function));
    if (is_host_parse && !is_device_only(&attributes)) {
        census->function = function;
        census->in_template = in_template;
        census->has_lambdas = false;
        clang_visitChildren(function, find_lambdas, census);
        if (census->has_lambdas && is_plain)
            list_function(lowering, function);
    }
}

static enum CXChildVisitResult count_declaration(CXCursor cursor, CXCursor parent,
                                                 CXClientData data) {
    (void)parent;
    Census *census = data;
    if (!clang_isDeclaration(cursor.kind) || cursor_is_variable(cursor) ||
        !span_source(census->lowering, cursor))
        return CXChildVisit_Continue;
    if (!cursor_is_function(cursor) && cursor.kind != CXCursor_FunctionTemplate)
        return CXChildVisit_Recurse;
    if (clang_isCursorDefinition(cursor))
        count_function(census, cursor);
    return CXChildVisit_Continue;
}

void kernels_list(Lowering *lowering, const Cursors *host, const Cursors *device) {
    Census census = {.lowering = lowering};
    cursor_visit_each(host, count_declaration, &census);
    cursor_visit_each(device, count_declaration, &census);
    EACH(kernel, &lowering->unit->coverage.kernels)
        kernel->is_compiled = !add_place(&census, &census.compiled, kernel->subject.location);
}
