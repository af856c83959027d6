// A number of elements is given where bytes are counted. The witness is the same number times the
// element's size, as the size of the buffer or of a copy into it.
#include "rules/size/resize.h"

#include "models/table/api.h"

#include <string.h>

enum {
    LARGEST_SCALAR = 8
};

typedef struct {
    Map allocations; // by region: its Sizing, where its size has no sizeof
} Counts;

static bool is_unscaled(Value bytes) {
    Measure measure = measure_of(bytes);
    return !measure.degree && !measure.is_mixed;
}

static Finding *report_count(Check *check, const Sizing *sizing, const IrType *element,
                             const Region *region) {
    const Engine *engine = check->engine;
    const Call *call = sizing->call;
    Argument bytes = sizing->bytes;
    Finding *finding = report_from(
        check, CAUSE(SIZE, region), bytes.node ? bytes.node->location : call->site.location,
        "%s counts bytes, and is given %s, a number of '%s' elements", describe_call(engine, call),
        describe_node(engine, bytes.node, describe_amount(engine, call, bytes.value.term)),
        element->spelling);
    note_callers(check, finding, call->site);
    add_help(check, finding, "multiply it by sizeof(%s)", element->spelling);
    const char *text = bytes.node ? ir_source_text(engine->unit, bytes.node->location) : NULL;
    if (text && call->site.function && !in_fortran(engine)) {
        IrKind kind = ir_without_conversions(bytes.node)->kind;
        bool is_whole = kind == IR_LOAD || kind == IR_CALL || !strpbrk(text, "+-?<>&|^=");
        offer_resize(check, finding, sizing, element, bytes.node,
                     arena_format(engine->arena, is_whole ? "%s * " : "(%s) * ", text), 1);
    }
    return finding;
}

static void on_allocate(Check *check, const Allocation *allocation) {
    Sizing sizing;
    Arena *arena = check->engine->arena;
    if (!sizing_of_allocation(allocation, &sizing) || !is_unscaled(allocation->bytes.value))
        return;
    Sizing *kept = arena_copy(arena, &sizing, sizeof sizing);
    kept->call = arena_copy(arena, allocation->call, sizeof(Call));
    map_put_pointer(arena, &((Counts *)check->state)->allocations, allocation->region, kept);
}

static bool is_too_small(Check *check, const Sizing *sizing, const Region *region,
                         const IrType *element) {
    const Engine *engine = check->engine;
    const Sizing *allocation = map_get_pointer(&((Counts *)check->state)->allocations, region);
    Term bytes = sizing->bytes.value.term;
    if (!allocation || term_scale(engine->terms, region->size.term, element->size) != bytes)
        return false;
    Finding *finding = report_count(check, allocation, element, region);
    finding->severity = SEVERITY_ERROR;
    add_note(check, finding, sizing->call->site.location, "%s are transferred here, and it has %s",
             describe_byte_count(engine, sizing->call, bytes),
             describe_amount(engine, sizing->call, region->size.term));
    explain(check, finding, CAUSE(SIZE, region));
    return true;
}

// Whether the transfer covers exactly one byte for each element of a buffer, and all of neither.
static const Region *counted_buffer(const Engine *engine, const Sizing *sizing,
                                    const IrType *element) {
    Term bytes = sizing->bytes.value.term;
    const Region *counted = NULL;
    if (!is_unscaled(sizing->bytes.value))
        return NULL;
    // A bare 4 or 8 is the size of one number, even if the buffer has that many elements.
    if (term_is_constant(bytes) && bytes->value <= LARGEST_SCALAR &&
        heuristic(engine, "small-count-is-one-scalar"))
        return NULL;
    for (size_t side = 0; side < COUNT_OF(sizing->regions); side++) {
        const Region *region = sizing->regions[side];
        if (region && region->size.term == bytes && region->element && region->element->size == 1)
            return NULL;
        // A buffer that is itself sized in bare bytes may just be moved in that many parts.
        // How a loop computed the size of its buffers is not kept.
        if (region && region->size.term == term_scale(engine->terms, bytes, element->size) &&
            ((region->is_many && term_multiple_of(bytes) % element->size) ||
             region->kind == REGION_VARIABLE || region->is_owned || !is_unscaled(region->size) ||
             !heuristic(engine, "bare-size-is-moved-in-parts")))
            counted = region;
    }
    return counted;
}

static void on_transfer(Check *check, const Transfer *transfer) {
    const Engine *engine = check->engine;
    Sizing sizing;
    if (!sizing_of_transfer(engine, transfer, &sizing) || !sizing.element_count ||
        transfer->rows.value.term || term_is(transfer->bytes.value.term, 0))
        return;
    const IrType *element = sizing.elements[0];
    if (is_too_small(check, &sizing, sizing.regions[0], element) ||
        is_too_small(check, &sizing, sizing.regions[1], element))
        return;
    const Region *buffer = counted_buffer(engine, &sizing, element);
    if (!buffer)
        return;
    Finding *finding = report_count(check, &sizing, element, buffer);
    add_note(check, finding, buffer->site.location, "%s has that many elements, in %s",
             describe_region(engine, buffer),
             describe_byte_count(engine, transfer->call, buffer->size.term));
    explain_sizing(check, finding, &sizing);
}

const Rule rule_missing_sizeof = {
    .state_size = sizeof(Counts), .on_allocate = on_allocate, .on_transfer = on_transfer};
