// Words for threads, sizes and overruns.
#include "rules/support/witness.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

static const char *describe_iteration(const Engine *engine, const Thread *thread) {
    if (!in_fortran(engine) && thread->loops[1].variable && !thread->loops[0].step)
        return arena_format(engine->arena, "the iteration at the offset %s",
                            describe_index(engine, thread->block));
    Builder text = {0};
    for (int axis = 0; axis < 3 && thread->loops[axis].variable; axis++) {
        const IrLoop *loop = &thread->loops[axis];
        int64_t count = thread->block[axis];
        builder_format(engine->arena, &text,
                       loop->step ? "%s %s = %" PRId64 : "%s %s at its value no. %" PRId64,
                       axis ? "," : "", loop->variable,
                       loop->step ? loop->first + (loop->step * count) : count + 1);
    }
    return text.count ? arena_format(engine->arena, "the iteration%s", builder_text(&text))
                      : "the loop";
}

const char *describe_thread(const Engine *engine, const Thread *thread, bool with_block) {
    if (thread->loops)
        return describe_iteration(engine, thread);
    return arena_format(engine->arena, "thread %s%s%s", describe_index(engine, thread->index),
                        with_block ? " of block " : "",
                        with_block ? describe_index(engine, thread->block) : "");
}

// The sizes of a witness are unknowns of the engine's. They are put in the user's words by finding
// values that have a name in the source and are made of them, until every size is accounted for.
typedef struct {
    const Engine *engine;
    const Valuation *sizes;
    TermList named;
    Builder text;
    int steps_left;
} SizeNames;

static void name_value(SizeNames *names, const char *name, Term term) {
    int64_t value;
    if (!name || !*name || !term || (term->depends & DEPENDS_ADDRESS) ||
        !term_value(names->sizes, term, &value))
        return;
    size_t before = names->named.count;
    EACH(size, names->sizes)
        if (term_contains(term, size->atom) && !list_contains(&names->named, size->atom))
            PUSH(names->engine->arena, &names->named, size->atom);
    if (names->named.count > before && value != 1) // which only keeps it out of the way
        builder_format(names->engine->arena, &names->text, " %s %s is %" PRId64,
                       names->text.count ? "and" : "when", name, value);
}

// A value that the program was given, or picked from those, and not one that it computed.
static bool is_input(Value value) {
    return value.term && (value.term->symbol || (value.term->kind == TERM_CHOICE && !value.origin));
}

// In `argc > 1 ? atoi(argv[1]) : 256`, what counts is the value that is chosen.
static void name_defaults(SizeNames *names, Term term) {
    if (!term || !(term->depends & DEPENDS_OPAQUE) || names->steps_left-- <= 0)
        return;
    Term input = term_beside_default(term);
    if (input)
        name_value(names, input->symbol->name, term);
    for (size_t index = 0; !input && index < term->count; index++)
        name_defaults(names, term->operands[index]);
}

static void name_operands(SizeNames *names, Value value) {
    if (!value.origin || !(value.term->depends & DEPENDS_OPAQUE) || names->steps_left-- <= 0)
        return;
    const IrNode *node = value.origin->node;
    for (size_t side = 0; side < 2 && (node->kind == IR_BINARY || node->kind == IR_CONVERT);
         side++) {
        Value operand = value.origin->operands[side];
        if (is_input(operand))
            name_value(names, describe_name(names->engine, ir_operand(node, side)), operand.term);
        else
            name_operands(names, operand);
    }
}

// With a `size`, only the arguments that are inputs or are that size itself.
static void name_arguments(SizeNames *names, const Launch *launch, const Value *size) {
    const IrVariables *parameters = launch && launch->kernel ? &launch->kernel->parameters : NULL;
    for (size_t index = 0; parameters && index < MIN(launch->count, parameters->count); index++)
        if (!size || is_input(launch->arguments[index]) ||
            launch->arguments[index].term == size->term)
            name_value(names, parameters->items[index]->name, launch->arguments[index].term);
}

const char *describe_sizes(const Engine *engine, const Launch *launch, const Valuation *sizes,
                           Value bytes) {
    const char *const *extents = engine->unit->language->builtins + BUILTIN_BLOCK_SIZE;
    SizeNames names = {engine, sizes, .steps_left = MAX_ORIGIN_STEPS};
    // A real number that was made an integer has no name in the source.
    EACH(size, sizes)
        if (size->atom->kind == TERM_APPLY && text_equal(size->atom->symbol->name, "int"))
            PUSH(engine->arena, &names.named, size->atom);
    name_arguments(&names, launch, &bytes);
    for (int axis = 0; launch && axis < 3; axis++)
        if (term_beside_default(launch->block[axis].term))
            name_value(&names, extents[axis], launch->block[axis].term);
    name_defaults(&names, bytes.term);
    name_operands(&names, bytes);
    for (int axis = 0; launch && axis < 3; axis++)
        name_defaults(&names, launch->grid[axis].term);
    EACH(size, sizes)
        name_value(&names, size->atom->symbol->name, size->atom);
    for (int axis = 0; launch && axis < 3; axis++)
        name_operands(&names, launch->grid[axis]);
    name_arguments(&names, launch, NULL);
    for (int axis = 0; launch && axis < 6; axis++)
        name_value(&names, extents[axis], (axis < 3 ? launch->block : launch->grid)[axis % 3].term);
    return builder_text(&names.text);
}

// "64 elements", "3 by 4 elements" for rows of 4, or "62 bytes" if the elements do not fill it.
static const char *describe_count(Arena *arena, int64_t bytes, int64_t stride, const IrType *row) {
    if (bytes % stride)
        return arena_format(arena, "%" PRId64 " byte%s", bytes, bytes == 1 ? "" : "s");
    Builder text = {0};
    builder_format(arena, &text, "%" PRId64, bytes / stride);
    for (; row && row->kind == TYPE_ARRAY; row = row->element)
        builder_format(arena, &text, " by %" PRId64, row->count);
    return arena_format(arena, "%s element%s", builder_text(&text),
                        text.count == 1 && bytes == stride ? "" : "s");
}

// "element 64 of 'cells', which has 64 elements"
static const char *place_in_region(const Engine *engine, const Region *region,
                                   const Overrun *overrun) {
    Arena *arena = engine->arena;
    const char *name = describe_region(engine, region);
    bool is_member = region->element && region->element->size > overrun->bytes &&
                     region->element->kind == TYPE_RECORD;
    if (is_member || overrun->offset % overrun->bytes || overrun->size % overrun->bytes)
        return arena_format(
            arena, "%" PRId64 " bytes at offset %" PRId64 " of %s, which has %" PRId64 " bytes",
            overrun->bytes, overrun->offset, name, overrun->size);
    return arena_format(arena, "element %" PRId64 " of %s, which has %s",
                        (overrun->offset / overrun->bytes) + engine->unit->language->first_index,
                        name, describe_count(arena, overrun->size, overrun->bytes, NULL));
}

// The `p` of an access that the source writes as `*p`, or NULL.
static const char *dereferenced_name(const Engine *engine, const IrNode *address) {
    const IrNode *holder = address && address->kind == IR_LOAD ? address->operands.items[0] : NULL;
    return holder && holder->kind == IR_VARIABLE && !holder->variable->is_reference &&
                   !in_fortran(engine)
               ? describe_name(engine, address)
               : NULL;
}

static const char *place_outside(const Engine *engine, const Access *access,
                                 const Overrun *overrun) {
    Arena *arena = engine->arena;
    const Region *region = access->target.region;
    const char *bounds = describe_bounds(engine, region);
    if (bounds && region->name && !strchr(bounds, ',') && overrun->offset % overrun->bytes == 0)
        return arena_format(arena, "%s, outside its bounds %s",
                            describe_element(engine, access, overrun->offset), bounds);
    Element element = accessed_element(engine, access, overrun->offset, &overrun->values);
    const char *pointer = element.text ? NULL : dereferenced_name(engine, access->node);
    if (pointer)
        return arena_format(arena, "*%s (%s)", pointer, place_in_region(engine, region, overrun));
    if (!element.text)
        return place_in_region(engine, region, overrun);
    if (!element.is_whole_region)
        return arena_format(arena, "%s (%s)", element.text,
                            place_in_region(engine, region, overrun));
    const IrType *scalar = element.row;
    while (scalar->kind == TYPE_ARRAY)
        scalar = scalar->element;
    return arena_format(arena, "%s%s, but '%s' has %s",
                        overrun->bytes > scalar->size
                            ? arena_format(arena, "%" PRId64 " bytes at ", overrun->bytes)
                            : "",
                        element.text, element.array,
                        describe_count(arena, overrun->size, element.row->size, element.row));
}

const char *describe_culprit(const Engine *engine, const Access *access, const Valuation *values) {
    Thread thread = witness_thread(access->launch, values);
    return access->launch
               ? describe_thread(engine, &thread, access->target.offset->depends & DEPENDS_BLOCK)
               : "host code";
}

static const char *describe_overrun(const Engine *engine, const Access *access,
                                    const Overrun *overrun) {
    return arena_format(
        engine->arena, "%s %s %s%s", describe_culprit(engine, access, &overrun->values),
        describe_access(access->kind), place_outside(engine, access, overrun),
        describe_sizes(engine, access->launch, &overrun->sizes, access->target.region->size));
}

// A wrong index shows in every buffer of one size, a ragged size all over its kernel, and a guard
// that is wrong or missing at every access behind it that the grid indexes. Behind a guard, the
// buffer may as well be too small.
// A test that lets too many threads through does so at an end of the grid. An overrun that begins
// in an inner block has a cause of its own.
static bool is_at_end_of_grid(const Launch *launch, const Overrun *overrun) {
    for (int axis = 0; axis < 3; axis++) {
        int64_t blocks, block = witness_value(&overrun->values, launch->block_index[axis]);
        if (!term_value(&overrun->values, launch->grid[axis].term, &blocks) ||
            (blocks > 1 && block == blocks - 1))
            return true;
    }
    return overrun->offset < 0;
}

Finding *report_overrun(Check *check, const Access *access, const Overrun *overrun) {
    const Region *region = access->target.region;
    Term offset = access->target.offset;
    Finding *finding = report_from(check, CAUSE(SIZE, region), access->site.location, "%s",
                                   describe_overrun(check->engine, access, overrun));
    if (overrun->evidence != OVERRUN_PROVEN)
        finding->severity = SEVERITY_WARNING;
    Cause guard = CAUSE(GUARD, overrun, offset->depends ? NULL : region);
    if (overrun->evidence == OVERRUN_BY_ROUNDING)
        guard = CAUSE(GUARD, access->launch->run);
    else if ((offset->depends & DEPENDS_BLOCK) && is_at_end_of_grid(access->launch, overrun))
        guard = CAUSE(GUARD, access->launch->run, access->guard);
    add_cause(check, finding, CAUSE(LAYOUT, region));
    add_cause(check, finding, guard);
    explain(check, finding, guard);
    if (overrun->offset >= 0 && !is_unguarded(access))
        explain(check, finding, CAUSE(SIZE, region));
    return finding;
}
