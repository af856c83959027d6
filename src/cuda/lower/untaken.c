// A kernel's template may have thousands of instantiations, which differ in the branches that its
// arguments rule out. Those branches are left empty, as no run could enter them.
#include "cuda/lower/body.h"

enum {
    UNKNOWN = -1,
    LARGEST_VALUE = 127, // any integer type keeps it
};

static int64_t value_of(const IrNode *node);

static int64_t compare(const IrNode *node) {
    int64_t left = value_of(node->operands.items[0]), right = value_of(node->operands.items[1]);
    if (left == UNKNOWN || right == UNKNOWN || node->operation < OP_EQUAL)
        return UNKNOWN;
    const bool outcomes[] = {left == right, left != right, left<right, left <= right, left> right,
                             left >= right};
    return outcomes[node->operation - OP_EQUAL];
}

// `decisive` is the value of one operand that makes the other one's not matter.
static int64_t combine(const IrNode *node, int64_t decisive) {
    int64_t left = value_of(node->operands.items[0]), right = value_of(node->operands.items[1]);
    if (left == decisive || right == decisive)
        return decisive;
    return left == !decisive && right == !decisive ? !decisive : UNKNOWN;
}

// Only what the engine is sure to decide as well: it must not run an arm that was left empty.
static int64_t value_of(const IrNode *node) {
    if (node->type->kind != TYPE_BOOL && node->type->kind != TYPE_INTEGER)
        return UNKNOWN;
    if (node->kind == IR_INTEGER)
        return node->integer >= 0 && node->integer <= LARGEST_VALUE ? node->integer : UNKNOWN;
    if (node->kind == IR_BINARY)
        return compare(node);
    if (node->kind == IR_AND || node->kind == IR_OR)
        return combine(node, node->kind == IR_OR);
    bool negates = node->kind == IR_UNARY && node->operation == OP_NOT;
    int64_t value =
        negates || node->kind == IR_CONVERT ? value_of(node->operands.items[0]) : UNKNOWN;
    if (value == UNKNOWN)
        return UNKNOWN;
    return negates ? !value : node->type->kind == TYPE_BOOL ? value != 0 : value;
}

static void find_way_in(const IrNode *node, void *is_found) {
    *(bool *)is_found |= node->kind == IR_LABEL || node->kind == IR_CASE || node->kind == IR_LAUNCH;
}

// Each is lowered once for all instantiations, for its remarks and to see whether a jump may enter
// it. One with a launch is kept for the sake of its kernel.
IrNode *cxx_arm(Body *body, CXCursor arm, const IrNode *condition, bool is_else) {
    const IrFunction *function = body->function;
    if (!function || function->on_host || !function->template_arguments.count ||
        value_of(condition) != is_else)
        return cxx_block(body, arm);
    Lowering *lowering = body->lowering;
    CXSourceRange range = clang_getCursorExtent(arm);
    if (!map_get(&lowering->closed_arms, &range, sizeof range)) {
        IrNode *block = cxx_block(body, arm);
        bool has_way_in = false;
        ir_walk(block, find_way_in, &has_way_in);
        if (has_way_in)
            return block;
        map_add(lowering->arena, &lowering->closed_arms, &range, sizeof range);
    }
    return emit_statement(body, IR_SCOPE, NULL);
}
