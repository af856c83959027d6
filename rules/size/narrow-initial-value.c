// A Thrust reduction or scan accumulates in the type of a literal that is narrower than its data.
#include "rules/support/host.h"

#include "base/text.h"
#include "models/cxx/types.h"
#include "rules/table/thrust.h"

// The position of the parameter whose name fits, or the count.
static size_t position_of(const IrFunction *function, const char *names) {
    size_t position = 0;
    while (position < function->parameters.count &&
           !name_matches(function->parameters.items[position]->name, names))
        position++;
    return position;
}

static IrType *type_of(const IrFunction *function, const char *names) {
    size_t position = position_of(function, names);
    if (position == function->parameters.count)
        return NULL;
    const IrVariable *parameter = function->parameters.items[position];
    return parameter->by_value || parameter->is_reference ? parameter->type->element
                                                          : parameter->type;
}

static bool is_wider(const IrType *data, const IrType *initial) {
    if (!data || (data->kind != TYPE_INTEGER && data->kind != TYPE_FLOAT))
        return false;
    return data->kind == initial->kind ? data->size > initial->size : data->kind == TYPE_FLOAT;
}

static void on_call(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    const IrFunction *function = call->function;
    if (!function->is_library || !name_matches(function->name, TYPED_BY_INITIAL_VALUE))
        return;
    // A cast or a variable states a type on purpose.
    const IrNode *initial = call_argument(call, position_of(function, "init")).node;
    if (!initial || (initial->kind != IR_INTEGER && initial->kind != IR_REAL))
        return;
    IrType *transform = type_of(function, "unary_op binary_op2");
    IrType *output = type_of(function, "result");
    const IrType *data =
        transform ? library_result_type(engine->unit, transform)
                  : library_element_type(engine->unit, type_of(function, "first first1"));
    if (!is_wider(data, initial->type) ||
        (output && !is_wider(library_element_type(engine->unit, output), initial->type)))
        return;
    Finding *finding =
        report(check, call->site.location,
               "%s accumulates values of type '%s' in '%s', the type of its initial value",
               describe_call(engine, call), data->spelling, initial->type->spelling);
    note_callers(check, finding, call->site);
    add_help(check, finding, "give the initial value the type '%s'", data->spelling);
    const char *text = ir_source_text(engine->unit, initial->location);
    if (!text)
        return;
    add_fix(check, finding, false, "Give the initial value the type of the data");
    add_edit(check, finding, initial->location, "static_cast<%s>(%.*s)", data->spelling,
             (int)initial->location.length, text);
}

const Rule rule_narrow_initial_value = {.on_call = on_call};
