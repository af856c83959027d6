// Finds the scalar variables that a piece of code assigns, from its text and without running it.
#include "engine/execute/loop.h"

typedef struct {
    Arena *arena;
    AssignedList list;
    Map positions;
} Scan;

static void note_impure(const IrNode *node, void *context) {
    *(bool *)context |= node->kind == IR_CALL || node->kind == IR_STORE ||
                        node->kind == IR_UPDATE || node->kind >= IR_LAUNCH;
}

static bool reads_variable(const IrNode *node, const IrVariable *variable) {
    node = ir_without_conversions(node);
    return node->kind == IR_LOAD && node->operands.items[0]->kind == IR_VARIABLE &&
           node->operands.items[0]->variable == variable;
}

static Assigned assignment_of(const IrNode *node, const IrVariable *variable) {
    const IrNode *sum =
        node->kind == IR_STORE ? ir_without_conversions(node->operands.items[0]) : node;
    const IrNode *stride = node->kind == IR_UPDATE ? node->operands.items[0] : NULL;
    if (sum->kind == IR_BINARY && reads_variable(sum->operands.items[0], variable))
        stride = sum->operands.items[1];
    bool is_impure = false;
    ir_walk(stride, note_impure, &is_impure);
    return (Assigned){variable, is_impure || sum->operation > OP_SUBTRACT ? NULL : stride,
                      sum->operation == OP_SUBTRACT};
}

static void note_assignment(const IrNode *node, void *context) {
    Scan *scan = context;
    const IrNode *address =
        node->kind == IR_STORE || node->kind == IR_UPDATE ? ir_operand(node, 1) : NULL;
    if (!address || address->kind != IR_VARIABLE || !variable_is_register(address->variable))
        return;
    const size_t *position = map_get_pointer(&scan->positions, address->variable);
    if (position) {
        scan->list.items[*position].stride = NULL;
        return;
    }
    map_put_pointer(scan->arena, &scan->positions, address->variable,
                    arena_copy(scan->arena, &scan->list.count, sizeof(size_t)));
    PUSH(scan->arena, &scan->list, assignment_of(node, address->variable));
}

const AssignedList *assigned_in(Engine *engine, const IrNode *node) {
    const AssignedList *list = map_get_pointer(&engine->world->analysis->loops, node);
    if (!list) {
        Scan scan = {.arena = engine->unit->arena};
        ir_walk(node, note_assignment, &scan);
        list = arena_copy(scan.arena, &scan.list, sizeof scan.list);
        map_put_pointer(scan.arena, &engine->world->analysis->loops, node, list);
    }
    return list;
}

static void forget_scalar_in_memory(const IrNode *node, void *context) {
    Engine *engine = context;
    const IrVariable *variable = node->kind == IR_VARIABLE ? node->variable : NULL;
    if (variable && variable->space == SPACE_STACK && variable->address_taken &&
        !variable->is_const && ir_is_scalar(variable->type))
        memory_forget(engine, slot_get(engine, variable_slot(engine, variable)).term, NULL);
}

void forget_assigned(Engine *engine, const IrNode *node) {
    ir_walk(node, forget_scalar_in_memory, engine);
    const AssignedList *list = assigned_in(engine, node);
    EACH(assigned, list)
        slot_set(engine, variable_slot(engine, assigned->variable), (Value){0});
}
