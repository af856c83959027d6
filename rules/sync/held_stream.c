// Finds the stream that an object holds, and reads the code that sets and uses that member.
#include "rules/sync/held_stream.h"

#include "analysis/members/mentions.h"
#include "models/table/api.h"

typedef struct {
    const Engine *engine;
    HeldStream held;
    size_t count; // of members that are streams
    bool is_blocking;
    Location launch; // in the function being read
} Search;

static void find_members(Search *search, const IrType *record) {
    if (!record || record->kind != TYPE_RECORD || record->is_library)
        return;
    EACH(field, &record->fields) {
        const IrType *type = (*field)->type;
        while (type->kind == TYPE_ARRAY)
            type = type->element;
        if (type_is_stream(type)) {
            search->held = (HeldStream){.owner = record, .field = *field};
            search->count++;
        }
        find_members(search, type);
    }
}

// The default stream and one that is made without flags wait for each other.
static void find_creation(HolderUse use, void *context) {
    Search *search = context;
    const Effect *create = use.user->kind == IR_CALL && use.holder->kind == IR_FIELD &&
                                   type_is_stream(use.address->type->element)
                               ? api_effect(search->engine, ir_callee(use.user), VERB_CREATE)
                               : NULL;
    if (!create)
        return;
    const Expression *flags = &create->operands[2];
    const IrNode *given = flags->kind == EXPRESSION_PARAMETER
                              ? ir_operand(use.user, 1 + (size_t)flags->number)
                              : NULL;
    given = given ? ir_without_conversions(given) : NULL;
    search->is_blocking |= !given || (given->kind == IR_INTEGER && !given->integer);
}

static bool is_chosen_stream(const IrNode *node) {
    node = node ? ir_without_conversions(node) : NULL;
    return node && type_is_stream(node->type) && node->kind != IR_INTEGER;
}

static void find_launch(const IrNode *node, void *context) {
    Search *search = context;
    const IrFunction *callee = node->kind == IR_CALL ? ir_callee(node) : NULL;
    if (node->kind == IR_LAUNCH || (callee && !callee->is_library))
        EACH(operand, &node->operands)
            if (is_chosen_stream(*operand) && !search->launch.file)
                search->launch = node->location;
}

// A function that reads the member may only hand the stream to its callers.
static void count_users(Search *search, IrFunctions functions, bool may_hand_on) {
    for (size_t index = 0; index < functions.count && index < MAX_SETTERS; index++) {
        IrFunction *function = functions.items[index];
        if (may_hand_on && type_is_stream(function->return_type))
            count_users(search, mentions_find(search->engine, MENTION_CALLS, function->name),
                        false);
        search->launch = (Location){0};
        ir_walk(ir_body(search->engine->unit, function), find_launch, search);
        if (search->launch.file && !search->held.users++)
            search->held.use = search->launch;
    }
}

const HeldStream *held_stream(const Engine *engine, const IrFunction *function) {
    Search search = {.engine = engine};
    if (function->self)
        find_members(&search, function->self->type->element);
    EACH(parameter, &function->parameters)
        find_members(&search, (*parameter)->type->element);
    if (search.count != 1)
        return NULL;
    HeldStream *held = unit_attachment(engine, search.held.field, sizeof(HeldStream));
    if (!held->field) {
        const char *subject = mention_member(engine->arena, search.held.owner, search.held.field);
        IrFunctions setters = mentions_find(engine, MENTION_SETS, subject);
        EACH(setter, &setters)
            mention_walk(ir_body(engine->unit, *setter), find_creation, &search);
        if (!search.is_blocking)
            count_users(&search, mentions_find(engine, MENTION_LOADS, subject), true);
        *held = search.held;
    }
    return held->users ? held : NULL;
}
