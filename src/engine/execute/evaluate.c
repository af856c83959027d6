// Evaluates expressions. Each gives one value for all the paths that lead here. An operator that
// evaluates an operand only sometimes, such as `&&` or `?:`, runs it on that part of the current
// path and merges again, as a branch does.
#include "engine/execute/executor.h"

#include <string.h>

static Value operand(Engine *engine, const IrNode *node, size_t index) {
    const IrNode *child = node->operands.items[index];
    Value value = evaluate(engine, child);
    return value.term ? value : value_unknown(engine, child->type, NULL);
}

Term evaluate_condition(Engine *engine, const IrNode *node) {
    Value value = evaluate(engine, node);
    if (!value.term)
        value = value_unknown(engine, engine->unit->bool_type, NULL);
    Term truth = arithmetic_truth(engine, value, node->type);
    return term_limited(engine, engine->script ? sampled_value(engine, truth) : truth);
}

static bool is_register(const IrNode *address) {
    return address->kind == IR_VARIABLE && variable_is_register(address->variable);
}

static bool is_volatile(const IrNode *address) {
    while (!address->type->volatile_target && ir_operand(address, 0))
        address = ir_operand(address, 0);
    return address->type->volatile_target ||
           (address->kind == IR_VARIABLE && address->variable->is_volatile);
}

static void touch(Engine *engine, const IrNode *address, Location location, Value pointer,
                  AccessKind kind, const IrType *type, Value stored) {
    if (engine->muted && !engine->script)
        return;
    effect_access(engine, (Access){.kind = kind,
                                   .side = engine->launch ? SIDE_DEVICE : SIDE_HOST,
                                   .site = engine_site(engine, location),
                                   .pointer = pointer,
                                   .bytes = value_constant(engine, type->size),
                                   .type = type,
                                   .stored = stored,
                                   .node = address->in_model ? NULL : address,
                                   .call = engine->run->frame->modelled,
                                   .is_volatile = is_volatile(address)});
}

static void name_number(Term term, const char *name) {
    Term number = term->kind == TERM_SYMBOL ? term : term_beside_default(term);
    Symbol *symbol = number ? (Symbol *)number->symbol : NULL;
    if (symbol && !symbol->region && (symbol->is_named_after_call || !symbol->name)) {
        symbol->name = name;
        symbol->is_named_after_call = false;
    }
}

// A region takes the name of the first variable or member that points to it, and an opaque number
// of the first that holds it.
static void lend_name(Engine *engine, Value value, const IrNode *address) {
    if (address->in_model)
        return;
    const Region *region = value.term->kind == TERM_SYMBOL ? value.term->symbol->region : NULL;
    const char *name = address->kind == IR_VARIABLE ? address->variable->name
                       : address->kind == IR_FIELD  ? address->field->name
                                                    : "";
    if (region && !region->name && region->kind != REGION_VARIABLE && *name)
        region_edit(engine, region)->name = name;
    if (!region && *name)
        name_number(value.term, name);
}

// A member that is set on some paths keeps its unknown value on the others.
static void describe_loaded(Engine *engine, const IrNode *node, Term address, Term value) {
    const Region *region = value->kind == TERM_SYMBOL ? value->symbol->region : NULL;
    if (region && region->kind == REGION_UNKNOWN && !region->space)
        engine->world->analysis->models->describe_member(engine, node, address,
                                                         region_edit(engine, region));
    if (value->kind == TERM_APPLY && engine->world->analysis->models->note_number)
        engine->world->analysis->models->note_number(engine, node, address, value);
    for (int side = 1;
         value->kind == TERM_CHOICE && (value->depends & DEPENDS_ADDRESS) && side <= 2; side++)
        describe_loaded(engine, node, address, value->operands[side]);
}

static Value load(Engine *engine, const IrNode *node) {
    const IrNode *address = node->operands.items[0];
    if (is_register(address))
        return variable_read(engine, address->variable);
    Value pointer = operand(engine, node, 0);
    touch(engine, address, node->location, pointer, ACCESS_READ, node->type, (Value){0});
    Value value = memory_read(engine, pointer.term, node->type);
    lend_name(engine, value, address);
    if (!address->in_model && !engine->world->analysis->rehearses)
        describe_loaded(engine, address, pointer.term, value.term);
    return value;
}

static Value store(Engine *engine, const IrNode *node) {
    const IrNode *address = node->operands.items[1];
    Value value = operand(engine, node, 0);
    lend_name(engine, value, address);
    if (is_register(address)) {
        slot_set(engine, variable_slot(engine, address->variable), value);
        return value;
    }
    Value pointer = operand(engine, node, 1);
    const IrType *type = ir_is_scalar(node->type) ? node->type : node->operands.items[0]->type;
    touch(engine, address, node->location, pointer, ACCESS_WRITE, type, value);
    if (address->kind == IR_FIELD && type->kind == TYPE_POINTER)
        value = value_from(engine, value.term, node, value, (Value){0});
    memory_write(engine, pointer.term, type, value);
    return value;
}

static Term advance(Engine *engine, Term pointer, Term bytes) {
    if (pointer == engine->zero && bytes != engine->zero)
        pointer = engine->world->null;
    return term_limited(engine, term_add(engine->terms, pointer, bytes));
}

static Term scaled(Engine *engine, Term index, const IrType *pointer, int sign) {
    int64_t size = pointer->element && pointer->element->size ? pointer->element->size : 1;
    return term_scale(engine->terms, index, sign * size);
}

static void publish_offset(Engine *engine, const IrNode *base, const IrNode *node, Value index,
                           Term pointer, const IrType *type) {
    if (engine->muted || node->in_model || index.term->range.high <= INT32_MAX)
        return;
    Offset offset = {engine_site(engine, node->location),
                     base,
                     node,
                     index,
                     pointer,
                     advance(engine, pointer, scaled(engine, index.term, type, 1)),
                     scaled(engine, engine->one, type, 1)->value};
    PUBLISH(engine, on_offset, &offset);
}

static Value updated(Engine *engine, const IrNode *node, Value old, Value amount) {
    const IrType *target = node->operands.items[1]->type->element;
    const IrType *working = node->operands.items[0]->type;
    if (target->kind == TYPE_POINTER) {
        if (node->operation == OP_ADD)
            publish_offset(engine, NULL, node->operands.items[0], amount, old.term, target);
        Term bytes = scaled(engine, amount.term, target, node->operation == OP_ADD ? 1 : -1);
        return (Value){advance(engine, old.term, bytes), old.origin};
    }
    // A shift's count has a type of its own.
    if (node->operation == OP_SHIFT_LEFT || node->operation == OP_SHIFT_RIGHT)
        working = target;
    Value result = arithmetic_binary(
        engine, node, working, arithmetic_convert(engine, NULL, old, target, working), amount);
    return arithmetic_convert(engine, NULL, result, working, target);
}

static Value update(Engine *engine, const IrNode *node) {
    const IrNode *address = node->operands.items[1];
    const IrType *type = address->type->element;
    Value amount = operand(engine, node, 0);
    Value pointer = is_register(address) ? (Value){0} : operand(engine, node, 1);
    if (!ir_is_scalar(type) || !ir_is_scalar(node->operands.items[0]->type))
        return (Value){0};
    Value old = pointer.term ? memory_read(engine, pointer.term, type)
                             : variable_read(engine, address->variable);
    Value value = updated(engine, node, old, amount);
    if (pointer.term) {
        touch(engine, address, node->location, pointer, ACCESS_UPDATE, type, value);
        memory_write(engine, pointer.term, type, value);
    } else {
        slot_set(engine, variable_slot(engine, address->variable), value);
    }
    return node->yields_old ? old : value;
}

// What a temporary such as a `half` holds, if that is one constant.
static Value constant_in(Engine *engine, Term address, const IrType *type) {
    Term offset;
    const Region *region = engine->launch && address && type->size <= engine->unit->int_type->size
                               ? pointer_region(engine, address, &offset)
                               : NULL;
    if (!region || region->space != SPACE_LOCAL)
        return (Value){0};
    EACH(cell, &contents_in(engine, &engine->state, region)->cells)
        if (term_is(offset, cell->offset) && cell->type && cell->type->size == type->size &&
            term_is_constant(cell->value.term))
            return cell->value;
    return (Value){0};
}

static Value copy(Engine *engine, const IrNode *node) {
    const IrType *type = node->measured;
    Value source = operand(engine, node, 0);
    Value target = operand(engine, node, 1);
    // An empty class has one byte, which nothing reads.
    if (type->kind == TYPE_RECORD && type->size <= 1 && !type->fields.count)
        return target;
    touch(engine, node->operands.items[0], node->location, source, ACCESS_READ, type, (Value){0});
    touch(engine, node->operands.items[1], node->location, target, ACCESS_WRITE, type,
          constant_in(engine, source.term, type));
    memory_copy_object(engine, target.term, source.term, type, ir_is_capture(node) ? node : NULL);
    return target;
}

static Value zero(Engine *engine, const IrNode *node) {
    Value target = operand(engine, node, 0);
    touch(engine, node->operands.items[0], node->location, target, ACCESS_WRITE, node->measured,
          value_of(engine->zero));
    memory_zero(engine, target.term, term_constant(engine->terms, node->measured->size));
    return target;
}

// The side of a branch that is evaluated under a condition.
typedef struct {
    const IrNode *node;
    Value value;
} Arm;

static void evaluate_arm(Engine *engine, void *context) {
    Arm *arm = context;
    arm->value = evaluate(engine, arm->node);
    if (!state_is_live(&engine->state))
        arm->value = (Value){0};
}

static Value evaluate_when(Engine *engine, Term condition, const IrNode *node) {
    Arm arm = {node, {0}};
    state_when(engine, condition, evaluate_arm, &arm);
    return arm.value;
}

static Value short_circuit(Engine *engine, const IrNode *node) {
    Terms *terms = engine->terms;
    bool is_and = node->kind == IR_AND;
    Term left = state_simplify(engine, evaluate_condition(engine, node->operands.items[0]));
    const IrNode *second = node->operands.items[1];
    Value right = evaluate_when(engine, is_and ? left : term_not(terms, left), second);
    if (!right.term)
        return value_constant(engine, !is_and);
    Term both =
        (is_and ? term_and : term_or)(terms, left, arithmetic_truth(engine, right, second->type));
    return value_of(term_limited(engine, both));
}

// `a < b ? a : b` has a range that a plain choice does not show.
static Term as_extreme(Engine *engine, Term condition, Term then, Term otherwise) {
    Terms *terms = engine->terms;
    if (condition->kind != TERM_NONPOSITIVE)
        return NULL;
    if (condition == term_less(terms, then, otherwise) ||
        condition == term_less_equal(terms, then, otherwise))
        return term_minimum(terms, then, otherwise);
    if (condition == term_less(terms, otherwise, then) ||
        condition == term_less_equal(terms, otherwise, then))
        return term_maximum(terms, then, otherwise);
    return NULL;
}

// The variable that an address is reached from through members and constant subscripts, or NULL.
static const IrVariable *root_pointer(const IrNode *node) {
    while (node->kind == IR_FIELD || node->kind == IR_CONVERT ||
           (node->kind == IR_INDEX &&
            ir_without_conversions(node->operands.items[1])->kind == IR_INTEGER))
        node = node->operands.items[0];
    const IrNode *holder = node->kind == IR_LOAD ? node->operands.items[0] : NULL;
    return holder && holder->kind == IR_VARIABLE && node->type->kind == TYPE_POINTER
               ? holder->variable
               : NULL;
}

// In `p ? p->count : 0`, an unknown member may as well stand for the 0 too. That keeps sizes
// simple.
static bool is_member_or_zero(const IrNode *node, Term condition, Value then, Value otherwise) {
    const IrNode *read = ir_without_conversions(node->operands.items[1]);
    if (node->type->kind != TYPE_INTEGER || !term_is(otherwise.term, 0) || !then.term ||
        then.term->kind != TERM_APPLY || then.term->range.low > 0 || read->kind != IR_LOAD ||
        condition->kind != TERM_NONZERO)
        return false;
    const IrVariable *pointer = root_pointer(read->operands.items[0]);
    return pointer && pointer == root_pointer(node->operands.items[0]);
}

static Value select_value(Engine *engine, const IrNode *node) {
    Term condition = evaluate_condition(engine, node->operands.items[0]);
    Value then = evaluate_when(engine, condition, node->operands.items[1]);
    Value otherwise =
        evaluate_when(engine, term_not(engine->terms, condition), node->operands.items[2]);
    if (!engine->launch && is_member_or_zero(node, condition, then, otherwise))
        return then;
    Term extreme = node->type->kind == TYPE_INTEGER && then.term && otherwise.term
                       ? as_extreme(engine, condition, then.term, otherwise.term)
                       : NULL;
    return extreme ? value_of(term_limited(engine, extreme))
                   : value_choice(engine, condition, then, otherwise);
}

static Value sequence(Engine *engine, const IrNode *node) {
    Value value = {0};
    EACH(child, &node->operands)
        value = evaluate(engine, *child);
    return value;
}

static Value opaque(Engine *engine, const IrNode *node) {
    EACH(child, &node->operands) {
        Value value = evaluate(engine, *child);
        if (value.term)
            memory_expose(engine, value.term);
    }
    if (engine->launch)
        engine->world->analysis->models->opaque_on_device(engine, node);
    return (Value){0};
}

// Short texts are the ones that programs compare, to choose what to do.
static void spell(Engine *engine, const Region *region, const char *text) {
    int64_t length = (int64_t)strlen(text);
    if (length > MAX_SPELLED)
        return;
    Contents *contents = (Contents *)contents_in(engine, &engine->state, region);
    for (int64_t index = 0; index <= length; index++)
        contents_put(
            engine, contents,
            (Cell){index, 1, engine->unit->char_type, value_constant(engine, text[index]), 0});
}

static Value string(Engine *engine, const IrNode *node) {
    const Region *region = map_get_pointer(&engine->world->global_regions, node);
    if (!region) {
        region = region_create(engine, (Region){.kind = REGION_LITERAL,
                                                .space = SPACE_STATIC,
                                                .site = {.location = node->location},
                                                .is_preset = true});
        map_put_pointer(engine->arena, &engine->world->global_regions, node, region);
        spell(engine, region, node->text);
    }
    // Device code has a copy of its own.
    if (!is_host_code(engine))
        region_edit(engine, region)->space = SPACE_UNKNOWN;
    return value_from(engine, region->base, node, (Value){0}, (Value){0});
}

static Term subscript_bytes(Engine *engine, const IrNode *node, Term pointer) {
    Value subscript = operand(engine, node, 1);
    Term index = subscript.term;
    publish_offset(engine, node->operands.items[0], node->operands.items[1], subscript, pointer,
                   node->type);
    if (!engine->muted)
        engine->run->indexings =
            arena_copy(engine->arena, &(Indexing){node, pointer, index, engine->run->indexings},
                       sizeof(Indexing));
    return scaled(engine, index, node->type, 1);
}

static Value element(Engine *engine, const IrNode *node) {
    Value pointer = operand(engine, node, 0);
    Term bytes = node->kind == IR_FIELD ? term_constant(engine->terms, node->field->offset)
                                        : subscript_bytes(engine, node, pointer.term);
    // Converting a null pointer to a base class gives a null pointer.
    if (node->kind == IR_FIELD && node->field->is_base && pointer.term == engine->zero)
        return pointer;
    return (Value){advance(engine, pointer.term, bytes), pointer.origin};
}

static Value binary(Engine *engine, const IrNode *node) {
    Value left = operand(engine, node, 0);
    Value right = operand(engine, node, 1);
    const IrType *type = node->operation >= OP_EQUAL ? node->operands.items[0]->type : node->type;
    if (engine->launch && !engine->muted && node->operation >= OP_LESS && !node->in_model &&
        type->kind == TYPE_INTEGER)
        PUSH(engine->arena, &engine->launch->run->comparisons,
             (Comparison){node, {left, right}, engine->state.guard});
    return arithmetic_binary(engine, node, type, left, right);
}

static Value convert(Engine *engine, const IrNode *node) {
    const IrNode *source = node->operands.items[0];
    Value value = evaluate(engine, source);
    return value.term ? arithmetic_convert(engine, node, value, source->type, node->type) : value;
}

static Value compute(Engine *engine, const IrNode *node) {
    switch (node->kind) {
    case IR_INTEGER:
    case IR_SIZEOF:
        if (node->is_line)
            return value_of(term_unknown(engine, (Range){1, INT32_MAX}, "__LINE__"));
        return value_from(engine, term_constant(engine->terms, node->integer), node, (Value){0},
                          (Value){0});
    case IR_REAL:
        return value_of(term_real(engine->terms, node->real));
    case IR_STRING:
        return string(engine, node);
    case IR_VARIABLE:
        return variable_address(engine, node);
    case IR_FUNCTION:
        return function_address(engine, node->function);
    case IR_BUILTIN:
        return builtin_value(engine, node);
    case IR_FIELD:
    case IR_INDEX:
        return element(engine, node);
    case IR_LOAD:
        return load(engine, node);
    case IR_STORE:
        return store(engine, node);
    case IR_UPDATE:
        return update(engine, node);
    case IR_COPY:
        return copy(engine, node);
    case IR_ZERO:
        return zero(engine, node);
    case IR_UNARY:
        return arithmetic_unary(engine, node, operand(engine, node, 0));
    case IR_BINARY:
        return binary(engine, node);
    case IR_CONVERT:
        return convert(engine, node);
    case IR_AND:
    case IR_OR:
        return short_circuit(engine, node);
    case IR_SELECT:
        return select_value(engine, node);
    case IR_SEQUENCE:
        return sequence(engine, node);
    case IR_CALL:
        return evaluate_call(engine, node);
    case IR_LAUNCH:
        evaluate_launch(engine, node);
        return (Value){0};
    case IR_OPAQUE:
        return opaque(engine, node);
    default:
        execute(engine, node);
        return (Value){0};
    }
}

Value evaluate(Engine *engine, const IrNode *node) {
    if (!node || !state_is_live(&engine->state))
        return (Value){0};
    engine->run->steps_left--;
    Value value = compute(engine, node);
    return value.term || !ir_is_scalar(node->type) ? value
                                                   : value_unknown(engine, node->type, NULL);
}
