// Words for messages.
#include "rules/support/describe.h"

#include "analysis/members/reloads.h"
#include "analysis/threads/inspect.h"
#include "base/text.h"
#include "models/table/api.h"

#include <string.h>

enum {
    LONGEST_QUOTE = 48
};

const char *describe_space(Space space) {
    static const char *const names[] = {[SPACE_UNKNOWN] = "memory",
                                        [SPACE_STACK] = "host stack memory",
                                        [SPACE_HEAP] = "host memory",
                                        [SPACE_STATIC] = "static host memory",
                                        [SPACE_PINNED] = "pinned host memory",
                                        [SPACE_MANAGED] = "managed memory",
                                        [SPACE_DEVICE] = "device memory",
                                        [SPACE_CONSTANT] = "constant memory",
                                        [SPACE_SHARED] = "shared memory",
                                        [SPACE_LOCAL] = "thread-local memory"};
    return names[space];
}

const char *describe_region(const Engine *engine, const Region *region) {
    return region->name && *region->name ? arena_format(engine->arena, "'%s'", region->name)
                                         : describe_space(region->space);
}

const char *describe_node(const Engine *engine, const IrNode *node, const char *otherwise) {
    if (!node || node->location.in_macro || node->location.length > LONGEST_QUOTE)
        return otherwise;
    const char *text = ir_source_text(engine->unit, node->location);
    return text && *text && !strchr(text, '\n') ? arena_format(engine->arena, "'%s'", text)
                                                : otherwise;
}

const char *describe_term(const Engine *engine, Term term) {
    return term_text(engine->arena, term);
}

const char *describe_bytes(const Engine *engine, Term term) {
    return describe_byte_count(engine, NULL, term);
}

const char *describe_byte_count(const Engine *engine, const Call *call, Term term) {
    return arena_format(engine->arena, "%s byte%s", describe_amount(engine, call, term),
                        term_is(term, 1) ? "" : "s");
}

const char *describe_access(AccessKind kind) {
    return kind & ACCESS_WRITE ? "writes" : "reads";
}

bool in_fortran(const Engine *engine) {
    return engine->unit->job->language == LANGUAGE_FORTRAN;
}

const char *by_language(const Engine *engine, const char *for_c, const char *for_fortran) {
    return in_fortran(engine) ? for_fortran : for_c;
}

const char *describe_function(const Engine *engine, const IrFunction *function) {
    if (function->description)
        return function->description;
    return arena_format(engine->arena, "'%s'",
                        function->is_library ? api_plain_name(engine->arena, function->name)
                                             : function->name);
}

const char *describe_kernel(const Engine *engine, const IrFunction *kernel) {
    if (!kernel)
        return "a kernel";
    return kernel->description ? kernel->description
                               : arena_format(engine->arena, "the kernel '%s'", kernel->name);
}

// The name of the variable or the member at an address, or "".
static const char *name_at(const IrNode *address) {
    if (address->kind == IR_FIELD) // a Fortran descriptor's pointer has no name
        return *address->field->name ? address->field->name : name_at(address->operands.items[0]);
    if (address->kind == IR_LOAD) {
        const IrNode *reference = address->operands.items[0];
        return reference->kind == IR_VARIABLE && reference->variable->is_reference
                   ? name_at(reference)
                   : "";
    }
    return address->kind == IR_VARIABLE ? address->variable->name : "";
}

const char *describe_memory(const Engine *engine, const IrNode *node, const Region *region) {
    while (node && (node->kind == IR_CONVERT || node->kind == IR_INDEX || node->kind == IR_FIELD))
        node = node->operands.items[0];
    bool is_loaded = node && node->kind == IR_LOAD;
    const char *name = is_loaded ? name_at(node->operands.items[0]) : "";
    if (*name && !text_equal(name, "this"))
        return arena_format(engine->arena, "'%s'", name);
    const char *own = describe_region(engine, region);
    return is_loaded && !region->variable && !*name ? describe_node(engine, node, own) : own;
}

typedef struct {
    const Engine *engine;
    Map symbols; // by term, a symbol that bears its name
    int steps_left;
} Naming;

static Term stand_in(const Engine *engine, Term term, const char *name) {
    return term_symbol(engine->terms,
                       (Symbol){.name = name, .depends = term->depends, .range = term->range});
}

// A sum or a product reads well as it is. Anything else takes the name that it was loaded by.
static void name_parts(Naming *naming, Value value, const IrNode *node) {
    const Engine *engine = naming->engine;
    Term term = value.term;
    if (!term || term_is_constant(term) || naming->steps_left-- <= 0)
        return;
    node = node ? ir_without_conversions(node) : NULL;
    bool is_part = term->kind != TERM_SUM && term->kind != TERM_PRODUCT && term->kind != TERM_WRAP;
    const char *quoted = is_part && node && (node->kind == IR_LOAD || node->kind == IR_CALL)
                             ? describe_node(engine, node, NULL)
                             : NULL;
    if (quoted && !map_get_pointer(&naming->symbols, term)) {
        const char *name = arena_substring(engine->arena, quoted + 1, strlen(quoted) - 2);
        map_put_pointer(engine->arena, &naming->symbols, term, stand_in(engine, term, name));
    }
    const IrNode *computed = value.origin ? value.origin->node : NULL;
    for (size_t side = 0; computed && side < 2; side++)
        if (computed->kind == IR_BINARY || computed->kind == IR_CONVERT)
            name_parts(naming, value.origin->operands[side], ir_operand(computed, side));
}

// What no argument names may be a member that a size was made from, or the larger of two such.
static Term named_part(Term term, void *context) {
    const Naming *naming = context;
    const Engine *engine = naming->engine;
    Term named = map_get_pointer(&naming->symbols, term);
    if (named)
        return named;
    const IrNode *holder = reload_holder(engine, term);
    if (holder)
        return stand_in(engine, term, name_at(holder));
    bool is_larger = is_maximum(engine->terms, term);
    if (!is_larger && !is_minimum(engine->terms, term))
        return NULL;
    const char *parts[2];
    for (size_t side = 0; side < 2; side++)
        parts[side] = describe_term(
            engine, term_rewrite(engine->terms, term->operands[side + 1], named_part, context));
    return stand_in(
        engine, term,
        arena_format(engine->arena, "%s(%s, %s)", is_larger ? "max" : "min", parts[0], parts[1]));
}

const char *describe_amount(const Engine *engine, const Call *call, Term amount) {
    Naming naming = {engine, .steps_left = MAX_ORIGIN_STEPS};
    for (size_t index = 0; call && index < call->count; index++) {
        Argument argument = call_argument(call, index);
        const Region *region = pointer_region(engine, argument.value.term, NULL);
        name_parts(&naming, region ? region->size : argument.value, region ? NULL : argument.node);
    }
    return describe_term(engine, term_rewrite(engine->terms, amount, named_part, &naming));
}
