// Reaching the elements of anything contiguous: arrays, vectors, strings, and the views
// (std::span, std::initializer_list, std::string_view) that hold a pointer and a count.
// Texts whose characters are all known are compared, as programs do to choose a mode by its name.
#include "base/text.h"
#include "models/cxx/objects.h"
#include "models/cxx/sequence.h"

#include <string.h>

#define ARRAYS "std::array Kokkos::Array amrex::GpuArray"
#define VIEWS "std::span std::initializer_list std::basic_string_view"

enum {
    COUNT_SLOT = 8
};

// A span whose extent is part of its type has no room for a count.
static bool holds_count(const IrType *view) {
    return view->size > COUNT_SLOT;
}

static Value extent_of(const Use *use, const IrType *type) {
    return value_constant(use->engine, type->template_arguments.items[1].value);
}

Span span_of(const Use *use, Operand container) {
    IrType *type = container.type;
    if (type->kind == TYPE_ARRAY)
        return (Span){cursor_of(use, container), value_constant(use->engine, type->count)};
    if (is_sequence(type)) {
        Sequence sequence = sequence_open(use, container);
        if (sequence_is_unallocated(&sequence))
            sequence.elements.first.position = value_of(use->engine->zero);
        return sequence.elements;
    }
    Cursor first = {.kind = CURSOR_MEMORY,
                    .element = template_type(type, 0),
                    .side = SIDE_HOST,
                    .position = container.address};
    bool has_extent = type->template_arguments.count == 2;
    if (first.element && has_extent && is_named(type, ARRAYS))
        return (Span){first, extent_of(use, type)};
    if (!first.element || !is_named(type, VIEWS) || !(has_extent || holds_count(type)))
        return (Span){0};
    IrUnit *unit = use->engine->unit;
    first.position = slot_read(use, container, 0, ir_pointer_to(unit, first.element));
    return (Span){first, holds_count(type) ? slot_read(use, container, COUNT_SLOT, unit->size_type)
                                           : extent_of(use, type)};
}

static void measure(const Use *use) {
    Span span = span_of(use, operand(use, 0));
    if (span.first.kind == CURSOR_OTHER)
        give_opaque(use);
    else if (is_member(use, "empty"))
        give_term(use, term_equal(use->terms, span.count.term, use->engine->zero));
    else if (is_member(use, "size_bytes"))
        give_term(use, span_bytes(use, span));
    else
        give(use, span.count, use->engine->unit->size_type);
}

static void locate(const Use *use) {
    Span span = span_of(use, operand(use, 0));
    if (span.first.kind == CURSOR_OTHER) {
        let_go(use);
        return;
    }
    Term index = use->count > 1               ? integer_operand(use, 1)
                 : is_member(use, "end cend") ? span.count.term
                 : is_member(use, "back")     ? term_offset(use->terms, span.count.term, -1)
                                              : use->engine->zero;
    if (is_member(use, "at"))
        state_assume(use->engine, term_less(use->terms, index, span.count.term));
    give_cursor(use, cursor_advance(use, span.first, index));
}

Term text_length(const Use *use, Cursor text) {
    Engine *engine = use->engine;
    const Origin *origin = text.position.origin;
    if (origin && origin->node->kind == IR_STRING && text.element->size == 1 &&
        text.position.term->kind == TERM_SYMBOL)
        return term_constant(use->terms, (int64_t)strlen(origin->node->text));
    Term operands[] = {text.position.term,
                       memory_read(engine, text.position.term, text.element).term};
    return term_pure(engine, "strlen", (Range){0, INT32_MAX}, operands, COUNT_OF(operands));
}

static void measure_text(const Use *use) {
    Span text = {.first = cursor_of(use, operand(use, 0))};
    touch_span(use, text, ACCESS_READ, running_side(use));
    give_term(use, text_length(use, text.first));
}

const char *known_text(const Use *use, Operand text) {
    bool is_string = is_named(text.type, "std::basic_string");
    if (!is_string && text.type->kind != TYPE_POINTER && text.type->kind != TYPE_ARRAY)
        return NULL;
    Span span =
        is_string ? sequence_open(use, text).elements : (Span){.first = cursor_of(use, text)};
    if (span.first.kind != CURSOR_MEMORY || !span.first.position.term ||
        span.first.element->size != 1 || (is_string && !term_is_constant(span.count.term)))
        return NULL;
    char letters[MAX_SPELLED + 1] = {0};
    for (int index = 0; index <= MAX_SPELLED; index++) {
        Term address = term_offset(use->terms, span.first.position.term, index);
        Term letter = is_string && term_is(span.count.term, index)
                          ? use->engine->zero
                          : memory_read(use->engine, address, span.first.element).term;
        if (!term_is_constant(letter))
            return NULL;
        letters[index] = (char)letter->value;
        if (!letter->value)
            return arena_string(use->engine->arena, letters);
    }
    return NULL;
}

bool compare_known_texts(const Use *use) {
    if (use->count != 2 || !is_member(use, "operator== operator!= compare strcmp"))
        return false;
    const char *left = known_text(use, operand(use, 0));
    const char *right = known_text(use, operand(use, 1));
    if (!left || !right)
        return false;
    int order = strcmp(left, right);
    int result = (order > 0) - (order < 0);
    if (text_starts_with(use->member, "operator"))
        result = is_member(use, "operator==") == !order;
    give_number(use, result);
    return true;
}

static void compare_terminated(const Use *use) {
    for (size_t index = 0; index < use->count; index++)
        touch_span(use, (Span){.first = cursor_of(use, operand(use, index))}, ACCESS_READ,
                   running_side(use));
    if (!compare_known_texts(use))
        give_opaque(use);
}

static void fill_array(const Use *use) {
    Span span = span_of(use, operand(use, 0));
    if (!span.count.term || !is_few(span.count.term)) {
        let_go(use);
        return;
    }
    for (int64_t index = 0; index < span.count.term->value; index++)
        assign(use, cursor_element(use, span.first, term_constant(use->terms, index)),
               operand(use, 1));
}

const Model view_models[] = {
    IN(":: std"),
    {"strcmp", compare_terminated, NULL},
    {"strlen", measure_text, NULL},
    IN(SEQUENCES " " VIEWS " " ARRAYS " std"),
    {"size ssize length empty size_bytes", measure, NULL},
    {"data dataPtr c_str begin cbegin end cend front back operator[] at", locate, NULL},
    IN(ARRAYS),
    {"fill", fill_array, NULL},
    {0},
};
