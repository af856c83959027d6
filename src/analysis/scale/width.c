// Terms are mathematical integers, so the widths that a number went through are read from its
// origin. The walk goes down through 64-bit sums and multiples to the first 32-bit values.
#include "analysis/scale/width.h"

typedef struct {
    const Engine *engine;
    NarrowParts parts;
    int steps_left;
} WidthWalk;

static bool has_width(const IrType *type, int64_t size) {
    return type->kind == TYPE_INTEGER && type->size == size;
}

static bool is_operation(const IrNode *node, IrOperation operation) {
    return (node->kind == IR_BINARY || node->kind == IR_UPDATE) && node->operation == operation;
}

bool is_product_in(Value value, int64_t size) {
    const IrNode *node = value.origin ? value.origin->node : NULL;
    return node && has_width(node->type, size) &&
           (is_operation(node, OP_MULTIPLY) || (is_operation(node, OP_SHIFT_LEFT) &&
                                                term_is_constant(value.origin->operands[1].term)));
}

static bool converts_from(const IrNode *node, int64_t size) {
    return node->kind == IR_CONVERT && has_width(node->operands.items[0]->type, size);
}

bool is_narrowing(const IrNode *node) {
    return has_width(node->type, 4) && converts_from(node, 8);
}

static bool has_row_times_width(Term term) {
    for (size_t index = 0; index < term->count; index++) {
        Term part = term->operands[index];
        if (term->kind == TERM_PRODUCT
                ? (term->depends & DEPENDS_FREE) && part->symbol && (part->depends & DEPENDS_OPAQUE)
                : (term->kind == TERM_SUM || (term->kind == TERM_CHOICE && index)) &&
                      has_row_times_width(part))
            return true;
    }
    return false;
}

// A loop's counter has no origin, and neither has a value that two branches set. Its term may still
// show a product.
static bool hides_product(Value value) {
    return !value.origin && value.term && has_row_times_width(value.term);
}

// Whether a 32-bit value is a product or a thread's narrowed index, or a sum with one in it.
static bool holds_product(WidthWalk *walk, Value value) {
    if (hides_product(value))
        return true;
    if (!value.origin || term_is_constant(value.term) || walk->steps_left-- <= 0)
        return false;
    const IrNode *node = value.origin->node;
    if (is_product_in(value, 4) || (is_narrowing(node) && (value.term->depends & DEPENDS_BLOCK)))
        return true;
    if (converts_from(node, 4) || is_operation(node, OP_SUBTRACT))
        return holds_product(walk, value.origin->operands[0]);
    return is_operation(node, OP_ADD) && (holds_product(walk, value.origin->operands[0]) ||
                                          holds_product(walk, value.origin->operands[1]));
}

static void add_part(WidthWalk *walk, Value value, const IrNode *written) {
    Value inner = value;
    while (converts_from(inner.origin->node, 4) && inner.origin->operands[0].origin)
        inner = inner.origin->operands[0];
    const IrNode *node = inner.origin->node;
    bool is_narrowed = is_narrowing(node);
    if (is_narrowed || holds_product(walk, inner))
        PUSH(walk->engine->arena, &walk->parts,
             (NarrowPart){value, value.origin->node->type, node, is_narrowed, written == node});
}

// Code that widens before it multiplies by the last size has thought about the range: the rest
// counts rows, of which there are far fewer than elements.
static bool counts_rows(const Engine *engine, Value product) {
    return !term_is_constant(product.origin->operands[0].term) &&
           !term_is_constant(product.origin->operands[1].term) &&
           heuristic(engine, "widened-before-the-last-factor");
}

static void visit(WidthWalk *walk, Value value, const IrNode *written) {
    if (written && has_width(written->type, 4) && hides_product(value))
        PUSH(walk->engine->arena, &walk->parts,
             (NarrowPart){value, written->type, written, false, false});
    if (!value.origin || value.term->range.high <= INT32_MAX || value.term->kind == TERM_WRAP ||
        term_is_constant(value.term) || walk->steps_left-- <= 0)
        return;
    const IrNode *node = value.origin->node;
    if (has_width(node->type, 4)) {
        add_part(walk, value, written);
    } else if (node->kind == IR_CONVERT || is_operation(node, OP_SUBTRACT)) {
        visit(walk, value.origin->operands[0], ir_operand(node, 0));
    } else if (is_operation(node, OP_ADD) ||
               (is_product_in(value, 8) && !counts_rows(walk->engine, value))) {
        visit(walk, value.origin->operands[0], ir_operand(node, 0));
        visit(walk, value.origin->operands[1], ir_operand(node, 1));
    }
}

NarrowParts narrow_parts(const Engine *engine, Value number, const IrNode *node) {
    WidthWalk walk = {engine, .steps_left = MAX_ORIGIN_STEPS};
    visit(&walk, number, node);
    return walk.parts;
}

static bool divides_product(Value value) {
    const IrNode *node = value.origin->node;
    return is_operation(node, OP_DIVIDE) && is_product_in(value.origin->operands[0], 4) &&
           (value.origin->operands[0].term->depends & DEPENDS_FREE) &&
           value.origin->operands[0].term->range.high > INT32_MAX;
}

bool find_divided_product(Value number, NarrowPart *part) {
    Value quotient = origin_find(number, divides_product);
    if (!quotient.term)
        return false;
    Value product = quotient.origin->operands[0];
    *part = (NarrowPart){product, product.origin->node->type, product.origin->node,
                         .is_direct = ir_operand(quotient.origin->node, 0) == product.origin->node};
    return true;
}

static bool narrows_unknown(Value value) {
    return is_narrowing(value.origin->node) && !term_is_constant(value.term) &&
           !(value.term->kind == TERM_SYMBOL && value.term->range.high <= INT32_MAX);
}

const IrNode *narrowing_behind(const NarrowPart *part) {
    Value narrowed = origin_find(part->value, narrows_unknown);
    return narrowed.term ? narrowed.origin->node : NULL;
}
