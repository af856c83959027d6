// Sizes and strides, and the lists (c10::ArrayRef) that carry them. A size of a tensor that the
// code is given is a symbol named as the source would ask for it, such as "input.size(0)".
#include "models/torch/model.h"

#include "base/text.h"
#include "models/cxx/objects.h"
#include "models/cxx/sequence.h"

#include <inttypes.h>

#define LISTS "c10::ArrayRef c10::HeaderOnlyArrayRef"

enum {
    LENGTH_SLOT = 8, // of a list, after its pointer
    MOST_AXES = 64,  // that PyTorch allows
};

static const Range any_size = {0, INT64_MAX};

static Term unknown_property(const Use *use, const Extents *shape, const char *property,
                             Range range) {
    return term_unknown(
        use->engine, range,
        arena_format(use->engine->arena, "%s.%s", shape->name ? shape->name : "tensor", property));
}

Extents *shape_unknown(const Use *use, const char *name) {
    Extents *shape = NEW(use->engine->arena, Extents);
    shape->name = name;
    shape->rank = unknown_property(use, shape, "dim()", (Range){0, MOST_AXES});
    return shape;
}

Extents *shape_of_rank(const Use *use, int64_t rank) {
    Extents *shape = NEW(use->engine->arena, Extents);
    shape->rank = term_constant(use->terms, rank);
    return shape;
}

int shape_rank(const Use *use, const Extents *shape) {
    Term rank = known_value(use, shape->rank);
    return term_is_constant(rank) && rank->value <= MAX_TENSOR_RANK ? (int)rank->value : -1;
}

// The place of an axis among a shape's sizes, or -1.
static int place_of(const Use *use, const Extents *shape, Term axis) {
    if (!term_is_constant(axis) || axis->value < -MAX_TENSOR_RANK || axis->value >= MAX_TENSOR_RANK)
        return -1;
    int place = (int)axis->value, rank = shape_rank(use, shape);
    return place >= 0 ? place : rank + place >= 0 ? rank + place : MAX_TENSOR_RANK - 1 - place;
}

// The size or the stride along an axis, from the terms that have been made for them so far.
static Term along(const Use *use, const Extents *shape, Term *known, const char *property,
                  Term axis) {
    int place = place_of(use, shape, axis);
    if (place < 0)
        return term_pure(use->engine, property, any_size, (Term[]){shape->rank, axis}, 2);
    if (!known[place])
        known[place] = unknown_property(
            use, shape, arena_format(use->engine->arena, "%s(%" PRId64 ")", property, axis->value),
            any_size);
    return known[place];
}

// A constant rank does not tell one shape from another, so an unknown axis of it has any size.
Term shape_size(const Use *use, Extents *shape, Term axis) {
    if (term_is_constant(shape->rank) && place_of(use, shape, axis) < 0)
        return term_unknown(use->engine, any_size, NULL);
    return along(use, shape, shape->sizes, "size", axis);
}

Term dense_stride(const Use *use, Extents *shape, int axis) {
    Term product = use->engine->one;
    for (int later = shape_rank(use, shape) - 1; later > axis; later--)
        product = term_multiply(use->terms,
                                shape_size(use, shape, term_constant(use->terms, later)), product);
    return product;
}

// Once the count has a symbol it keeps it, so that the code's numbers and the storage's agree.
Term shape_count(const Use *use, Extents *shape) {
    if (!shape->count && shape_rank(use, shape) >= 0)
        return dense_stride(use, shape, -1);
    if (!shape->count)
        shape->count = unknown_property(use, shape, "numel()", any_size);
    return shape->count;
}

Arrangement *arrangement_create(const Use *use, bool is_contiguous) {
    Arrangement *arrangement = NEW(use->engine->arena, Arrangement);
    arrangement->is_contiguous =
        is_contiguous
            ? use->engine->one
            : term_truth(use->terms, term_unknown(use->engine, (Range){0, 1}, "is_contiguous()"));
    return arrangement;
}

Term tensor_stride(const Use *use, const Tensor *tensor, Term axis) {
    Arrangement *arrangement = tensor->arrangement;
    int place = place_of(use, tensor->shape, axis);
    if (place < 0)
        return term_unknown(use->engine, any_size, NULL);
    if (place < shape_rank(use, tensor->shape) &&
        state_decide(use->engine, arrangement->is_contiguous) == ALWAYS)
        return dense_stride(use, tensor->shape, place);
    return along(use, tensor->shape, arrangement->strides, "stride", axis);
}

// Lists

static Map *listed_shapes(const Use *use) {
    static const char key;
    return engine_attachment(use->engine, &key, sizeof(Map));
}

static Value list_start(const Use *use, Operand list) {
    return memory_read(use->engine, list.address.term, address_type(use));
}

static Term list_length(const Use *use, Operand list) {
    return memory_read(use->engine, term_offset(use->terms, list.address.term, LENGTH_SLOT),
                       use->engine->unit->size_type)
        .term;
}

static void set_list(const Use *use, Operand list, Value start, Term length) {
    memory_write(use->engine, list.address.term, address_type(use), start);
    memory_write(use->engine, term_offset(use->terms, list.address.term, LENGTH_SLOT),
                 use->engine->unit->size_type, value_of(length));
}

// The shape whose `sizes()` a list is, or NULL.
static Extents *listed_shape(const Use *use, Operand list) {
    Extents *shape = map_get_pointer(listed_shapes(use), list_start(use, list).term);
    return shape && list_length(use, list) == state_simplify(use->engine, shape->rank) ? shape
                                                                                       : NULL;
}

static Term element_address(const Use *use, Operand list, Term index) {
    return term_add(use->terms, list_start(use, list).term,
                    term_scale(use->terms, index, template_type(list.type, 0)->size));
}

Extents *shape_from(const Use *use, Operand list) {
    IrType *element = is_named(list.type, LISTS) ? template_type(list.type, 0) : NULL;
    if (!element || element->kind != TYPE_INTEGER)
        return shape_unknown(use, NULL);
    Extents *shape = listed_shape(use, list);
    Term length = list_length(use, list);
    if (shape || !term_is_constant(length) || length->value > MAX_TENSOR_RANK)
        return shape ? shape : shape_unknown(use, NULL);
    shape = shape_of_rank(use, length->value);
    for (int axis = 0; axis < length->value; axis++) {
        Term address = element_address(use, list, term_constant(use->terms, axis));
        shape->sizes[axis] = memory_read(use->engine, address, element).term;
    }
    return shape;
}

static void construct_list(const Use *use) {
    Operand list = operand(use, 0), source = operand(use, 1);
    Span span = use->count == 2 ? span_of(use, source) : (Span){0};
    if (use->count == 1) {
        set_list(use, list, value_of(use->engine->zero), use->engine->zero);
    } else if (use->count == 2 && ir_same_type(source.type, template_type(list.type, 0))) {
        set_list(use, list, source.address, use->engine->one);
    } else if (span.first.kind == CURSOR_MEMORY && span.count.term) {
        set_list(use, list, span.first.position, span.count.term);
    } else if (source.type->kind == TYPE_POINTER && operand(use, 2).type->kind == TYPE_INTEGER) {
        set_list(use, list, operand_value(use, source), integer_operand(use, 2));
    } else {
        let_go(use);
    }
}

static void measure_list(const Use *use) {
    Term length = list_length(use, operand(use, 0));
    give_term(use,
              is_member(use, "empty") ? term_equal(use->terms, length, use->engine->zero) : length);
}

static void give_element(const Use *use) {
    Operand list = operand(use, 0);
    Extents *shape = listed_shape(use, list);
    Term last =
        shape ? term_constant(use->terms, -1) : term_offset(use->terms, list_length(use, list), -1);
    Term index = use->count > 1           ? integer_operand(use, 1)
                 : is_member(use, "back") ? last
                                          : use->engine->zero;
    if (!shape) {
        give_term(use, element_address(use, list, index));
        return;
    }
    Operand size = temporary(use, template_type(list.type, 0));
    memory_write(use->engine, size.address.term, size.type,
                 value_of(shape_size(use, shape, index)));
    give_term(use, size.address.term);
}

static void give_end(const Use *use) {
    Operand list = operand(use, 0);
    Term index = is_member(use, "end cend") ? list_length(use, list) : use->engine->zero;
    give_term(use, element_address(use, list, index));
}

static Term shapes_equal(const Use *use, Extents *left, Extents *right) {
    int rank = shape_rank(use, left) >= 0 ? shape_rank(use, left) : shape_rank(use, right);
    Term equal = term_equal(use->terms, left->rank, right->rank);
    if (left != right && rank < 0)
        return term_truth(use->terms, term_unknown(use->engine, (Range){0, 1}, NULL));
    for (int index = 0; index < rank; index++) {
        Term axis = term_constant(use->terms, index);
        equal = term_and(
            use->terms, equal,
            term_equal(use->terms, shape_size(use, left, axis), shape_size(use, right, axis)));
    }
    return equal;
}

static void compare_lists(const Use *use) {
    Term equal =
        shapes_equal(use, shape_from(use, operand(use, 0)), shape_from(use, operand(use, 1)));
    give_term(use, is_member(use, "operator!=") ? term_not(use->terms, equal) : equal);
}

// Tensors

static const Tensor *self(const Use *use) {
    return tensor_of(use, operand(use, 0));
}

static void give_sizes(const Use *use) {
    Extents *shape = self(use)->shape;
    if (!shape->list) {
        shape->list = region_create(use->engine, (Region){.kind = REGION_UNKNOWN});
        map_put_pointer(use->engine->arena, listed_shapes(use), shape->list->base, shape);
    }
    set_list(use, result_object(use), value_of(shape->list->base), shape->rank);
}

static void give_size(const Use *use) {
    give_term(use, shape_size(use, self(use)->shape, integer_operand(use, 1)));
}

static void give_rank(const Use *use) {
    give_term(use, self(use)->shape->rank);
}

static void give_count(const Use *use) {
    const Tensor *tensor = self(use);
    Term width =
        is_member(use, "nbytes") ? type_width(use, tensor->options.type) : use->engine->one;
    give_term(use, term_multiply(use->terms, shape_count(use, tensor->shape), width));
}

static void examine(const Use *use) {
    const Tensor *tensor = self(use);
    tensor->arrangement->is_examined = true;
    if (is_member(use, "is_contiguous"))
        note_minded(use, tensor->arrangement);
    if (is_member(use, "stride"))
        give_term(use, tensor_stride(use, tensor, integer_operand(use, 1)));
    else if (is_member(use, "is_contiguous") &&
             (use->count == 1 || term_is(integer_operand(use, 1), 0)))
        give_term(use, tensor->arrangement->is_contiguous);
    else
        give_opaque(use);
}

const Model tensor_shape_models[] = {
    IN(LISTS),
    {"constructor", construct_list, NULL},
    {"size empty", measure_list, NULL},
    {"operator[] at front back", give_element, NULL},
    {"data begin cbegin end cend", give_end, NULL},
    {"operator== operator!= equals", compare_lists, NULL},
    {"vec", give_opaque, NULL},
    IN(TENSORS " at"),
    {"sizes", give_sizes, NULL},
    {"size", give_size, NULL},
    {"dim ndimension", give_rank, NULL},
    {"numel nbytes", give_count, NULL},
    {"?(sym_)stride?(s) *is_contiguous* is_non_overlapping_and_dense suggest_memory_format",
     examine, NULL},
    {0},
};
