// Dimensional analysis of byte counts. Folding turns `n * sizeof(float)` into 4*n, so the count is
// read from the origin of its value instead. A sizeof has degree 1 and any other number degree 0;
// degrees add in a product and cancel in a quotient. A count in bytes has degree 1, so 0 suggests
// elements, 2 a size that was scaled twice, and a sum of 0 and 1 missing parentheses.
#include "rules/size/measure.h"

#include "base/text.h"
#include "models/table/api.h"

static Measure product(Measure left, Measure right) {
    if (!left.degree || !right.degree) {
        Measure scaled = left.degree ? left : right;
        scaled.is_mixed = left.is_mixed || right.is_mixed;
        return scaled;
    }
    return (Measure){.degree = left.degree + right.degree,
                     .sizeofs = {left.sizeofs[0], right.sizeofs[0]},
                     .is_mixed = left.is_mixed || right.is_mixed || left.sum || right.sum};
}

static Measure sum(const Origin *origin, Measure left, Measure right) {
    Measure result = left.degree ? left : right;
    result.is_mixed = left.is_mixed || right.is_mixed;
    if (left.degree && right.degree) {
        result.is_mixed |= left.degree != right.degree ||
                           !ir_same_type(left.sizeofs[0]->measured, right.sizeofs[0]->measured);
    } else if (result.degree && !result.sum && !result.is_divided &&
               !term_is(origin->operands[!!left.degree].term, 0)) {
        result.sum = origin->node;
        result.scaled = origin->operands[!left.degree];
        result.unscaled = origin->operands[!!left.degree];
        result.unscaled_first = !left.degree;
    }
    return result;
}

static Measure measure(Value value, int *steps) {
    const Origin *origin = value.origin;
    if (!origin)
        return (Measure){0};
    const IrNode *node = origin->node;
    if (node->kind == IR_SIZEOF)
        return (Measure){.degree = node->integer > 1, .sizeofs = {node}};
    if ((*steps)-- <= 0)
        return (Measure){.is_mixed = true};
    Measure left = measure(origin->operands[0], steps);
    if (node->kind != IR_BINARY && node->kind != IR_UPDATE)
        return left;
    Measure right = measure(origin->operands[1], steps);
    switch (node->operation) {
    case OP_MULTIPLY:
        return product(left, right);
    case OP_ADD:
    case OP_SUBTRACT:
        return sum(origin, left, right);
    case OP_DIVIDE:
        // Bytes over bytes are a count; the number of elements in some unit is one too.
        if (right.degree)
            return (Measure){.is_mixed = left.degree > right.degree};
        // What is divided is being rounded or shared out, and what is then added to it is no
        // element.
        left.sum = NULL;
        left.is_divided = true;
        return left;
    default:
        return (Measure){.is_mixed = left.degree || right.degree || left.is_mixed};
    }
}

Measure measure_of(Value bytes) {
    int steps = MAX_ORIGIN_STEPS;
    return measure(bytes, &steps);
}

static void add_element(Sizing *sizing, IrType *type) {
    while (type && type->kind == TYPE_ARRAY)
        type = type->element;
    if (!type || !type->size)
        return;
    if (type->size > 1)
        sizing->elements[sizing->element_count++] = type;
    sizing->is_text = !sizing->element_count;
}

bool sizing_of_allocation(const Allocation *allocation, Sizing *sizing) {
    const Region *region = allocation->region;
    *sizing = (Sizing){.call = allocation->call,
                       .bytes = allocation->bytes,
                       .regions = {region},
                       .is_allocation = true};
    add_element(sizing, region->element);
    return allocation->bytes.value.term && region->kind == REGION_ALLOCATION && !region->is_owned &&
           !space_is_pageable(region->space);
}

bool sizing_of_transfer(const Engine *engine, const Transfer *transfer, Sizing *sizing) {
    *sizing = (Sizing){.call = transfer->call, .bytes = transfer->bytes};
    const Argument sides[] = {transfer->target, transfer->source};
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        const Region *region = pointer_region(engine, sides[side].value.term, NULL);

        sizing->regions[side] = region;
        add_element(sizing, argument_pointee(sides[side]));
        add_element(sizing, region ? region->element : NULL);
    }
    return transfer->bytes.value.term && transfer->side != SIDE_HOST && !engine->launch;
}

bool sizing_of_texture(const Engine *engine, const Access *access, Sizing *sizing) {
    const Region *region = access->target.region;
    if (!access->call || !region || !access->bytes.term || access->type ||
        !api_has(engine, access->call->function, VERB_TEXTURE))
        return false;
    *sizing = (Sizing){.call = access->call, .bytes.value = access->bytes, .regions = {region}};
    add_element(sizing, region->element);
    return true;
}

bool sizing_has_element(const Sizing *sizing, const IrType *type) {
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    for (size_t index = 0; index < sizing->element_count; index++)
        if (ir_same_type(sizing->elements[index], type))
            return true;
    return false;
}

void explain_sizing(Check *check, Finding *finding, const Sizing *sizing) {
    const Engine *engine = check->engine;
    for (size_t side = 0; side < COUNT_OF(sizing->regions); side++) {
        const Region *region = sizing->regions[side];
        Cause count = CAUSE(COUNT, region, sizing->bytes.value.term);
        if (sizing->is_allocation)
            explain(check, finding, CAUSE(SIZE, region));
        add_cause(check, finding, CAUSE(SIZE, region));
        add_cause(check, finding, count);
        explain(check, finding, count);
        Term size = region && region->kind != REGION_UNKNOWN ? region->size.term : NULL;
        if (size && !sizing->is_allocation &&
            is_surplus(engine, term_subtract(engine->terms, sizing->bytes.value.term, size), size))
            finding->severity = SEVERITY_ERROR;
    }
    if (!sizing->is_allocation)
        explain(check, finding, CAUSE(CONTENTS, sizing->regions[0]));
    Location use = sizing->call->site.location;
    if (!location_same_line(use, finding->location))
        add_note(check, finding, use, "the size is given to %s here",
                 describe_call(check->engine, sizing->call));
    note_callers(check, finding, sizing->call->site);
}

bool is_surplus(const Engine *engine, Term amount, Term size) {
    if (term_is_constant(amount))
        return amount->value > 0;
    Parts parts = term_summands(&amount);
    for (size_t index = 0; index < parts.count; index++)
        if (parts.coefficients[index] < 0 || term_coefficient(size, parts.items[index]) <= 0)
            return false;
    return term_constant_part(amount) >= 0 && state_range(engine, amount).high > 0;
}

bool sides_differ(const Engine *engine, const Call *call) {
    if (!text_equal(call->function->row, "fortran::transfer") || call->count <= SOURCE_COUNT)
        return false;
    Term target = state_simplify(engine, call->arguments[TARGET_COUNT].term);
    Term source = state_simplify(engine, call->arguments[SOURCE_COUNT].term);
    return is_surplus(engine, term_subtract(engine->terms, target, source), source) ||
           is_surplus(engine, term_subtract(engine->terms, source, target), target);
}

const Region *buffer_of_size(const Engine *engine, const Call *call, Term bytes) {
    for (size_t index = 0; index < call->count; index++) {
        const Region *region = pointer_region(engine, call->arguments[index].term, NULL);
        if (region && region->size.term == bytes && argument_pointee(call_argument(call, index)))
            return region;
    }
    return NULL;
}
