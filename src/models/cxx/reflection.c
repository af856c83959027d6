// The intrinsics with which a model in C++ takes packs of operands and types apart. A type is
// passed as an operand at the null address.
#include "base/text.h"
#include "models/cxx/objects.h"

#include <sys/param.h>

static void give_pack(const Use *use, const Operand *operands, size_t count) {
    use->answer->result = handle_for(use, operands, count);
}

static Operand type_operand(const Use *use, IrType *type) {
    return operand_at(use->engine->zero, type);
}

static void count_operands(const Use *use) {
    give_number(use, (int64_t)use->count);
}

// Operand 0 is a position among the others. A negative one counts from the end.
static size_t position_in_pack(const Use *use) {
    Term given = operand(use, 0).value.term;
    int64_t count = (int64_t)use->count;
    int64_t position = !term_is_constant(given) ? count
                       : given->value < 0       ? count + given->value
                                                : given->value + 1;
    return (size_t)(position < 1 ? count : MIN(position, count));
}

static void pick(const Use *use) {
    give_object(use, operand(use, position_in_pack(use)));
}

static void give_rest(const Use *use) {
    size_t first = position_in_pack(use);
    give_pack(use, use->operands + first, use->count - first);
}

static void give_template_arguments(const Use *use) {
    const IrTemplateArguments *arguments = use->answer->count
                                               ? &operand(use, 0).type->template_arguments
                                               : &use->call->function->template_arguments;
    Operand *operands = NEW_ARRAY(use->engine->arena, Operand, arguments->count + 1);
    for (size_t index = 0; index < arguments->count; index++) {
        IrTemplateArgument argument = arguments->items[index];
        operands[index] = argument.type ? type_operand(use, argument.type)
                                        : operand_of(value_constant(use->engine, argument.value),
                                                     use->engine->unit->long_type);
    }
    give_pack(use, operands, arguments->count);
}

// What a user's class has as its own arguments says nothing to a library.
static IrType *search_type(IrType *type, const char *names, int64_t *skipped) {
    if (!type || !type->is_library)
        return NULL;
    if (is_named(type, names) && (*skipped)-- <= 0)
        return type;
    IrType *found = NULL;
    EACH(argument, &type->template_arguments)
        found = found ? found : search_type(argument->type, names, skipped);
    return found;
}

static void find_type(const Use *use) {
    Term given = operand(use, 1).value.term;
    int64_t skipped = term_is_constant(given) ? given->value : INT64_MAX;
    IrType *found = NULL;
    for (size_t index = 2; index < use->count && !found; index++)
        found = search_type(operand(use, index).type, literal_operand(use), &skipped);
    give_pack(use, &(Operand){.type = found, .address = value_of(use->engine->zero)},
              found != NULL);
}

static void give_inner(const Use *use) {
    IrType *inner = operand(use, 0).type->element;
    give_object(use, type_operand(use, inner ? inner : use->engine->unit->void_type));
}

static void give_length(const Use *use) {
    give_number(use, operand(use, 0).type->count);
}

static void give_unknown_object(const Use *use) {
    give_object(use, operand_unknown(use, operand(use, 0).type));
}

static void test_functor(const Use *use) {
    give_number(use, is_users_functor(use->engine->unit, operand(use, 0).type));
}

static void test_device(const Use *use) {
    IrType *type = operand(use, 0).type;
    bool is_for_device = false;
    if (type->kind == TYPE_RECORD) {
        const IrFunctions *methods = ir_methods(use->engine->unit, type);
        EACH(method, methods)
            is_for_device |= (*method)->role == ROLE_CALL_OPERATOR && (*method)->on_device;
    }
    give_number(use, is_for_device);
}

static void test_alias(const Use *use) {
    IrType *type = operand(use, 0).type;
    bool is_declared = false;
    if (type->kind == TYPE_RECORD)
        ir_methods(use->engine->unit, type);
    EACH(alias, &type->aliases)
        is_declared |= name_matches(*alias, literal_operand(use));
    give_number(use, is_declared);
}

const Model reflection_models[] = {
    IN("__cudalint"),
    {"count", count_operands, NULL},
    {"pick", pick, NULL},
    {"rest", give_rest, NULL},
    {"template_arguments", give_template_arguments, NULL},
    {"find_type", find_type, NULL},
    IN("__cudalint::any"),
    {"inner", give_inner, NULL},
    {"length", give_length, NULL},
    {"some", give_unknown_object, NULL},
    {"is_functor", test_functor, NULL},
    {"is_for_device", test_device, NULL},
    {"has_alias", test_alias, NULL},
    {0},
};
