// Reads a kernel's __launch_bounds__, __block_size__ and __cluster_dims__. libclang shows no
// attribute's arguments, so the prelude keeps their text, and this evaluates arithmetic on numbers,
// template parameters and constants.
#include "base/constant.h"
#include "base/scan.h"
#include "cuda/lower/lowering.h"

#include <string.h>

enum {
    MOST_THREADS = 1 << 20,
};

typedef struct {
    Lowering *lowering;
    CXCursor kernel;
} BoundScope;

// A name that several constants share, with different values, has none.
void launch_bound_note_constant(Lowering *lowering, const char *name, int64_t value) {
    int64_t *known = map_get_string(&lowering->named_constants, name);
    if (!known)
        map_put_string(lowering->arena, &lowering->named_constants, name,
                       arena_copy(lowering->arena, &value, sizeof value));
    else if (*known != value)
        *known = 0;
}

static int64_t value_of_name(const BoundScope *scope, const char *name) {
    CXCursor pattern = clang_getSpecializedCursorTemplate(scope->kernel);
    Cursors children = cursor_children(scope->lowering->arena, pattern);
    unsigned index = 0;
    EACH(child, &children) {
        if (child->kind == CXCursor_NonTypeTemplateParameter && cursor_is_named(*child, name))
            return clang_Cursor_getTemplateArgumentValue(scope->kernel, index);
        index += child->kind >= CXCursor_TemplateTypeParameter &&
                 child->kind <= CXCursor_TemplateTemplateParameter;
    }
    const int64_t *known = map_get_string(&scope->lowering->named_constants, name);
    return known ? *known : 0;
}

// A name that is not known has the value 0 too.
static int64_t read_name(ConstantText *text) {
    const BoundScope *scope = text->context;
    Lexer lexer = {.at = text->at};
    int64_t value = value_of_name(scope, token_text(scope->lowering->arena, lexer_next(&lexer)));
    text->at = lexer.at;
    text->failed |= !value;
    return value;
}

static int64_t launch_bound_of(Lowering *lowering, CXCursor kernel, const char *arguments) {
    ConstantText text = {arguments, read_name, .context = &(BoundScope){lowering, kernel}};
    int64_t threads = constant_read(&text);
    bool is_known = !text.failed && strchr(",", *text.at);
    return is_known && threads > 0 && threads <= MOST_THREADS ? threads : 0;
}

// Reads "(x, y, z)", whose later extents are 1 if they are left out. Once the text has failed,
// every extent is 0.
static void read_extents(ConstantText *text, int64_t extents[3]) {
    text->failed |= !constant_accept(text, "(");
    for (int axis = 0; axis < 3; axis++)
        extents[axis] = !axis || constant_accept(text, ",") ? constant_read(text) : 1;
    text->failed |= !constant_accept(text, ")");
    for (int axis = 0; axis < 3; axis++)
        if (text->failed || extents[axis] < 0 || extents[axis] > MOST_THREADS)
            extents[axis] = 0;
}

void launch_bound_read(Lowering *lowering, IrFunction *kernel, CXCursor cursor,
                       const Cursors *attributes) {
    const char *bounds = cursor_annotation(lowering->arena, attributes, "cudalint:launch_bounds:");
    const char *block = cursor_annotation(lowering->arena, attributes, "cudalint:block_size:");
    const char *cluster = cursor_annotation(lowering->arena, attributes, "cudalint:cluster_dims:");
    if (bounds)
        kernel->max_threads = launch_bound_of(lowering, cursor, bounds);
    ConstantText text = {block ? block : cluster, read_name,
                         .context = &(BoundScope){lowering, cursor}};
    kernel->has_block_size = block != NULL;
    if (block) {
        read_extents(&text, kernel->block);
        if (!constant_accept(&text, ","))
            text.at = cluster ? "" : "(1)";
    }
    if (text.at)
        read_extents(&text, kernel->cluster);
}
