// Evaluates a model's expressions for one call. Members and loads take their types from the
// function's declaration, so a row does not depend on one toolkit's layouts.
#include "models/table/operand.h"

#include "base/text.h"
#include "engine/model.h"
#include "models/table/properties.h"

const IrType *operand_pointee(Operand operand) {
    return operand.type && operand.type->kind == TYPE_POINTER ? operand.type->element : NULL;
}

static Operand member_address(const Engine *engine, Operand record, const char *name) {
    const IrType *type = operand_pointee(record);
    Term base = record.argument.value.term;
    for (size_t index = 0; base && type && index < type->fields.count; index++) {
        const IrField *field = type->fields.items[index];
        bool is_anonymous = !field->name || !*field->name;
        if (!is_anonymous && !text_equal(field->name, name))
            continue;
        Operand member = {{value_of(term_offset(engine->terms, base, field->offset)), NULL},
                          ir_pointer_to(engine->unit, field->type)};
        if (is_anonymous)
            member = member_address(engine, member, name);
        if (member.type)
            return member;
    }
    return (Operand){0};
}

// What a `void *` points to has the type of its variable.
static const IrType *loaded_type(const Engine *engine, Operand address) {
    const IrType *type = operand_pointee(address);
    Term pointer = address.argument.value.term;
    if (!type || type->kind != TYPE_VOID || !pointer)
        return type;
    const Region *region = pointer_region(engine, pointer, NULL);
    return region && region->variable && pointer == region->base ? region->variable->type : type;
}

static Operand load(const Engine *engine, Operand address) {
    const IrType *type = loaded_type(engine, address);
    if (!type || !address.argument.value.term)
        return (Operand){0};
    if (!ir_is_scalar(type))
        return operand_pointee(address)->kind == TYPE_VOID ? (Operand){0} : address;
    return (Operand){{memory_peek(engine, address.argument.value.term, type), NULL}, type};
}

Operand operand_member(const Engine *engine, Operand record, const char *name) {
    return load(engine, member_address(engine, record, name));
}

Operand operand_element(const Engine *engine, Operand array, int64_t index) {
    const IrType *type = operand_pointee(array);
    Term base = array.argument.value.term;
    if (!type || !base)
        return (Operand){0};
    Term address = term_offset(engine->terms, base, index * type->size);
    return load(engine, (Operand){{value_of(address), NULL}, array.type});
}

static Operand parameter(const Call *call, size_t index) {
    const IrVariables *declared = &call->function->parameters;
    Argument argument = call_argument(call, index);
    if (index < declared->count)
        return (Operand){argument, declared->items[index]->type};
    return (Operand){argument, argument.node ? argument.node->type : NULL};
}

// A sum keeps its left side's node and origin, so `symbol + offset` is still known by its name.
static Operand arithmetic(const Engine *engine, const Call *call, ExpressionKind kind, Operand left,
                          Operand right) {
    Value first = left.argument.value, second = right.argument.value;
    if (!first.term || !second.term)
        return (Operand){0};
    if (kind == EXPRESSION_MULTIPLY) {
        Term product = term_multiply(engine->terms, first.term, second.term);
        return (Operand){{value_from(engine, product, call->node, first, second), NULL}, left.type};
    }
    left.argument.value.term = kind == EXPRESSION_ADD
                                   ? term_add(engine->terms, first.term, second.term)
                                   : term_subtract(engine->terms, first.term, second.term);
    return left;
}

static Operand number(const Engine *engine, int64_t value) {
    return (Operand){{value_constant(engine, value), NULL}, engine->unit->long_type};
}

static Operand computed(const Engine *engine, Term term) {
    return (Operand){{value_of(term), NULL}, engine->unit->long_type};
}

static Operand comparison(const Engine *engine, ExpressionKind kind, Operand left, Operand right) {
    Term first = left.argument.value.term, second = right.argument.value.term;
    if (!first || !second)
        return (Operand){0};
    return computed(
        engine, (kind == EXPRESSION_EQUAL ? term_equal : term_less)(engine->terms, first, second));
}

static Verdict decide(const Engine *engine, const Call *call, const Expression *condition) {
    Term term = operand_evaluate(engine, call, condition).argument.value.term;
    return term ? state_decide(engine, term_truth(engine->terms, term)) : MAYBE;
}

static Operand choice(const Engine *engine, const Call *call, const Expression *expression) {
    Verdict verdict = decide(engine, call, expression->left);
    const Expression *arms = expression->right;
    if (verdict != MAYBE)
        return operand_evaluate(engine, call, verdict == ALWAYS ? arms->left : arms->right);
    Operand then = operand_evaluate(engine, call, arms->left);
    Operand otherwise = operand_evaluate(engine, call, arms->right);
    return then.argument.value.term == otherwise.argument.value.term ? then : (Operand){0};
}

// A complex number has two parts.
Operand operand_is_nonzero(const Engine *engine, Operand address) {
    Term pointer = address.argument.value.term;
    const IrType *type = loaded_type(engine, address);
    if (!pointer || !type)
        return (Operand){0};
    size_t count = type->fields.count ? type->fields.count : 1, zeros = 0;
    for (size_t index = 0; index < count; index++) {
        const IrField *field = type->fields.count ? type->fields.items[index] : NULL;
        const IrType *part = field ? field->type : type;
        Term place = term_offset(engine->terms, pointer, field ? field->offset : 0);
        double factor = 0;
        if (part->kind != TYPE_FLOAT || count > 2 ||
            !term_real_value(memory_peek(engine, place, part).term, &factor))
            return (Operand){0};
        zeros += factor == 0;
    }
    return number(engine, zeros < count);
}

Operand operand_evaluate(const Engine *engine, const Call *call, const Expression *expression) {
    const Expression *inner = expression->left;
    switch (expression->kind) {
    case EXPRESSION_NUMBER:
        return number(engine, expression->number);
    case EXPRESSION_PARAMETER:
        return parameter(call, (size_t)expression->number);
    case EXPRESSION_RESULT:
        return (Operand){{call->result, call->node}, call->function->return_type};
    case EXPRESSION_MEMBER:
        return operand_member(engine, operand_evaluate(engine, call, inner), expression->text);
    case EXPRESSION_ADDRESS:
        if (inner->kind != EXPRESSION_MEMBER)
            return (Operand){0};
        return member_address(engine, operand_evaluate(engine, call, inner->left), inner->text);
    case EXPRESSION_LOAD:
        return load(engine, operand_evaluate(engine, call, inner));
    case EXPRESSION_SIZE: {
        const IrType *type = operand_pointee(operand_evaluate(engine, call, inner));
        return type && type->size ? number(engine, type->size) : (Operand){0};
    }
    case EXPRESSION_ADD:
    case EXPRESSION_SUBTRACT:
    case EXPRESSION_MULTIPLY:
        return arithmetic(engine, call, expression->kind, operand_evaluate(engine, call, inner),
                          operand_evaluate(engine, call, expression->right));
    case EXPRESSION_EQUAL:
    case EXPRESSION_LESS:
        return comparison(engine, expression->kind, operand_evaluate(engine, call, inner),
                          operand_evaluate(engine, call, expression->right));
    case EXPRESSION_OR: {
        Operand first = operand_evaluate(engine, call, inner);
        return first.argument.value.term ? first
                                         : operand_evaluate(engine, call, expression->right);
    }
    case EXPRESSION_CHOICE:
        return choice(engine, call, expression);
    case EXPRESSION_PROPERTY:
        return property_get(engine, operand_evaluate(engine, call, inner), expression->text);
    case EXPRESSION_WIDTH: {
        int64_t width = element_width(engine, operand_evaluate(engine, call, inner));
        return width ? number(engine, width) : (Operand){0};
    }
    case EXPRESSION_NONZERO:
        return operand_is_nonzero(engine, operand_evaluate(engine, call, inner));
    default:
        return (Operand){0};
    }
}

bool effect_applies(const Engine *engine, const Call *call, const Effect *effect) {
    return !effect->condition || decide(engine, call, effect->condition) == ALWAYS;
}

Argument api_operand(const Engine *engine, const Call *call, Verb verb, size_t index) {
    const Effect *effect = api_effect(engine, call->function, verb);
    return effect && effect_applies(engine, call, effect)
               ? operand_evaluate(engine, call, &effect->operands[index]).argument
               : (Argument){0};
}
