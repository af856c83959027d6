// A byte count is scaled by the size of another type than the one that the memory holds.
#include "rules/size/resize.h"

#include "base/text.h"

#include <string.h>

// Whether `whole` is, or is made of, `part`.
static bool is_made_of(const IrType *whole, const IrType *part) {
    if (ir_same_type(whole, part))
        return true;
    if (whole->kind == TYPE_ARRAY)
        return is_made_of(whole->element, part);
    EACH(field, &whole->fields)
        if (is_made_of((*field)->type, part))
            return true;
    return false;
}

static bool is_base_of(const IrType *derived, const IrType *base) {
    EACH(field, &derived->fields)
        if ((*field)->is_base &&
            (ir_same_type((*field)->type, base) || is_base_of((*field)->type, base)))
            return true;
    return false;
}

static bool is_own_record(const IrType *type) {
    return type->kind == TYPE_RECORD && !type->is_library;
}

// A library class whose members are hidden keeps its elements elsewhere.
static bool is_container(const IrType *type) {
    return type->kind == TYPE_RECORD && type->is_library && !type->fields.count &&
           type->template_arguments.count && !text_ends_with(type->name, "complex");
}

// Types of one size are interchangeable, unless one is a class that has nothing to do with the
// other.
static bool is_mismatch(const Engine *engine, const IrType *measured, const IrType *element) {
    while (measured->kind == TYPE_ARRAY)
        measured = measured->element;
    if (is_base_of(element, measured) && element->size != measured->size)
        return true;
    // A record of numbers, such as a float4, is often counted in those numbers.
    if (is_made_of(element, measured) && element->size != measured->size &&
        heuristic(engine, "counted-in-its-parts"))
        return false;
    if (text_among(measured->name, "std::vector std::basic_string std::unique_ptr std::shared_ptr "
                                   "thrust::host_vector thrust::device_vector"))
        return !ir_same_type(measured, element);
    if (measured->size == element->size)
        return is_own_record(element) && ir_is_scalar(measured) && measured->kind != TYPE_POINTER &&
               element->fields.count == 1 && element->fields.items[0]->type->kind == TYPE_POINTER;
    // Memory is often sized for the widest type that it will hold, or for vectors of its elements.
    if (measured->size > element->size)
        return measured->kind == TYPE_POINTER || is_container(measured) ||
               !heuristic(engine, "wider-type-leaves-room");
    return measured->size > 1 && !(element->is_library && !element->fields.count);
}

// A sizeof of a type names no text.
static void offer_length(Check *check, Finding *finding, const IrNode *node) {
    const char *text = ir_source_text(check->engine->unit, node->location);
    if (!text || !text_starts_with(text, "sizeof(") || strchr(text, '*') ||
        strstr(text, node->measured->spelling))
        return;
    add_fix(check, finding, false, "Use the length of the text, with its terminator");
    add_edit(check, finding, node->location, "(strlen%s + 1)", text + strlen("sizeof"));
}

static void examine(Check *check, const Sizing *sizing) {
    Measure measure = measure_of(sizing->bytes.value);
    if (measure.degree != 1 || measure.is_mixed)
        return;
    const IrNode *node = measure.sizeofs[0];
    const IrType *measured = node->measured;
    bool is_pointer_for_text = sizing->is_text && measured->kind == TYPE_POINTER &&
                               measured->element->size == 1 &&
                               term_is(sizing->bytes.value.term, measured->size);
    if (!sizing->element_count && !is_pointer_for_text)
        return;
    for (size_t index = 0; index < sizing->element_count; index++)
        if (!is_mismatch(check->engine, measured, sizing->elements[index]))
            return;

    const IrType *element = is_pointer_for_text ? measured->element : sizing->elements[0];
    Finding *finding = report_from(
        check, sizing_cause(sizing), node->location,
        "memory that holds '%s' (%s) is measured in '%s' (%s)", element->spelling,
        describe_bytes(check->engine, term_constant(check->engine->terms, element->size)),
        measured->spelling,
        describe_bytes(check->engine, term_constant(check->engine->terms, measured->size)));
    explain_sizing(check, finding, sizing);
    if (is_pointer_for_text) {
        add_help(check, finding, "this is the size of the pointer; use the length of the text");
        offer_length(check, finding, node);
        return;
    }
    add_help(check, finding, "use the number of elements times sizeof(%s)", element->spelling);
    // With no count beside it, the sizeof stood for the whole buffer.
    if (!term_is(sizing->bytes.value.term, measured->size))
        offer_resize(check, finding, sizing, element, node, "", measured->size);
}

SIZING_HOOKS(examine)

static void on_access(Check *check, const Access *access) {
    Sizing sizing;
    if (sizing_of_texture(check->engine, access, &sizing))
        examine(check, &sizing);
}

const Rule rule_wrong_sizeof = {
    .on_allocate = on_allocate, .on_transfer = on_transfer, .on_access = on_access};
