// Follows a pointer from every load of its holder, through local variables, captures and calls. It
// counts as written as soon as it is stored through, and as written and pinned if it goes anywhere
// that is not followed. An update such as `+=` needs a value to start from, and so does not count.
#include "analysis/members/writes.h"

#include "analysis/members/mentions.h"
#include "base/text.h"
#include "models/table/api.h"

typedef struct {
    const Engine *engine;
    const char *subject;
    Map carriers;        // the variables and the captures that may hold the pointer
    IrFunctions pending; // to be read, again if one of their variables has become a carrier
    IrFunction *function;
    bool seeks_pin; // and not a write
    bool is_found;
} Flow;

static void add_carrier(Flow *flow, const void *carrier, IrFunction *function) {
    if (map_add(flow->engine->arena, &flow->carriers, &carrier, sizeof carrier))
        PUSH(flow->engine->arena, &flow->pending, function);
}

static bool holds_pointer(const Flow *flow, const IrNode *address) {
    const IrNode *holder = mention_holder(address);
    if (holder)
        return text_equal(mention_subject(flow->engine->arena, holder), flow->subject);
    const void *carrier = address->kind == IR_VARIABLE ? (const void *)address->variable
                          : address->kind == IR_FIELD  ? address->field
                                                       : NULL;
    return map_get(&flow->carriers, &carrier, sizeof carrier);
}

static void store_pointer(Flow *flow, const IrNode *store) {
    const IrNode *address = store->operands.items[1];
    IrFunction *body = ir_is_capture(store) ? ir_method(flow->engine->unit,
                                                        address->operands.items[0]->type->element,
                                                        ROLE_CALL_OPERATOR)
                                            : NULL;
    if (body)
        add_carrier(flow, address->field, body);
    else if (address->kind == IR_VARIABLE && address->variable->space == SPACE_STACK &&
             !address->variable->address_taken)
        add_carrier(flow, address->variable, flow->function);
    else
        flow->is_found = true;
}

static bool is_harmless(const Flow *flow, const IrFunction *callee, const IrVariable *parameter) {
    const Engine *engine = flow->engine;
    if (api_has(engine, callee, VERB_RELEASE))
        return true;
    if (flow->seeks_pin)
        return callee->is_kernel || api_has(engine, callee, VERB_COPY) ||
               api_has(engine, callee, VERB_COPY_2D) || api_has(engine, callee, VERB_FILL) ||
               api_has(engine, callee, VERB_PLAIN_COPY) || api_has(engine, callee, VERB_PLAIN_FILL);
    return parameter->type->const_target ||
           (callee->is_library && text_among(callee->name, "atomicAdd atomicSub atomicOr"));
}

// The operand at `position` of a call or a launch is the pointer.
static void pass_pointer(Flow *flow, const IrNode *node, size_t position) {
    enum {
        FIRST_KERNEL_ARGUMENT = 5
    };
    const Engine *engine = flow->engine;
    IrFunction *callee = ir_callee(node) ? ir_definition(engine->unit, ir_callee(node)) : NULL;
    size_t first = node->kind == IR_LAUNCH
                       ? FIRST_KERNEL_ARGUMENT
                       : 1U + (callee && callee->result) + (callee && callee->self);
    if (!callee || node->is_virtual || position < first ||
        position - first >= callee->parameters.count) {
        flow->is_found = true;
        return;
    }
    const IrVariable *parameter = callee->parameters.items[position - first];
    if (is_harmless(flow, callee, parameter))
        return;
    if (ir_body(engine->unit, callee) && !callee->device_twin && !parameter->address_taken)
        add_carrier(flow, parameter, callee);
    else
        flow->is_found = true;
}

// Returns whether a node, whose operand at `position` is the pointer, gives that pointer too.
static bool use_pointer(Flow *flow, const IrNode *node, size_t position) {
    switch (node->kind) {
    case IR_CONVERT:
    case IR_FIELD:
    case IR_INDEX:
    case IR_BINARY:
        return node->type->kind != TYPE_BOOL;
    case IR_SELECT:
        return position > 0;
    case IR_SEQUENCE:
        return position + 1 == node->operands.count;
    case IR_STORE:
        if (position)
            flow->is_found |= !flow->seeks_pin;
        else
            store_pointer(flow, node);
        return !position;
    case IR_CALL:
    case IR_LAUNCH:
        pass_pointer(flow, node, position);
        return false;
    case IR_COPY:
        flow->is_found |= position == 1 && !flow->seeks_pin;
        return false;
    case IR_UPDATE:
        flow->is_found |=
            !flow->seeks_pin && node->operation != OP_ADD && node->operation != OP_SUBTRACT;
        return false;
    default:
        flow->is_found |= (node->kind == IR_ZERO && !flow->seeks_pin) || node->kind == IR_OPAQUE ||
                          node->kind == IR_RETURN;
        return false;
    }
}

// Whether a node gives the pointer, or one that is derived from it.
static bool follow(Flow *flow, const IrNode *node) {
    if (!node || flow->is_found)
        return false;
    bool gives = (node->kind == IR_LOAD || node->kind == IR_UPDATE) &&
                 holds_pointer(flow, node->operands.items[node->kind == IR_UPDATE]);
    for (size_t position = 0; position < node->operands.count; position++)
        if (follow(flow, node->operands.items[position]))
            gives |= use_pointer(flow, node, position);
    return gives;
}

typedef struct {
    IrUnit *unit;
    const char *record; // or "" for any call
    bool is_found;
} UnseenSearch;

static void find_unseen_call(const IrNode *node, void *context) {
    UnseenSearch *search = context;
    IrFunction *callee = node->kind == IR_CALL || node->kind == IR_LAUNCH ? ir_callee(node) : NULL;
    if (!callee || callee->is_library || search->is_found ||
        ir_body(search->unit, ir_definition(search->unit, callee)))
        return;
    search->is_found = !*search->record;
    EACH(operand, &node->operands)
        search->is_found |= *operand && mention_contains((*operand)->type->element, search->record);
}

// Other files cannot name what the checked file declares for itself. Anything else may be used by
// any function that the program calls and that is not in view.
static bool is_all_in_view(const Engine *engine, const IrNode *holder) {
    IrUnit *unit = engine->unit;
    bool is_member = holder->kind == IR_FIELD;
    if (!is_member && holder->variable->is_internal)
        return true;
    if (!mention_is_own_member(unit, holder) && !mentions_find(engine, MENTION_STARTS, "").count)
        return false;
    UnseenSearch search = {
        unit, is_member ? holder->operands.items[0]->type->element->spelling : "", false};
    IrFunctions callers = mentions_find(engine, MENTION_HANDS, search.record);
    search.is_found = mentions_are_too_many(&callers);
    for (size_t index = 0; index < callers.count && !search.is_found; index++)
        ir_walk(ir_body(unit, callers.items[index]), find_unseen_call, &search);
    return !search.is_found;
}

static bool may_reach(const Engine *engine, const IrNode *holder, bool seeks_pin) {
    Flow flow = {.engine = engine,
                 .subject = mention_subject(engine->arena, holder),
                 .seeks_pin = seeks_pin};
    IrFunctions users = mentions_find(engine, MENTION_LOADS, flow.subject);
    if (mentions_are_too_many(&users))
        return true;
    EACH(user, &users)
        PUSH(engine->arena, &flow.pending, *user);
    for (size_t index = 0; index < flow.pending.count && !flow.is_found; index++) {
        flow.function = flow.pending.items[index];
        follow(&flow, ir_body(engine->unit, flow.function));
    }
    return flow.is_found;
}

bool holder_is_never_written(const Engine *engine, const IrNode *holder) {
    return !may_reach(engine, holder, false) && is_all_in_view(engine, holder);
}

bool holder_may_be_pinned(const Engine *engine, const IrNode *holder) {
    return mentions_find(engine, MENTION_PINS, "").count && may_reach(engine, holder, true);
}
