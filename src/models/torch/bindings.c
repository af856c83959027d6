// Finds the functions that a file hands to pybind11 or to PyTorch's dispatcher, for Python to call.
// The text is searched rather than run, since those libraries start a module in ways of their own.
#include "models/torch/tensors.h"

#include "base/text.h"

typedef struct {
    IrUnit *unit;
    IrFunctions found;
    bool is_done;
} Bindings;

static void find_function(const IrNode *node, void *context) {
    Bindings *bindings = context;
    IrFunction *function = node->kind == IR_FUNCTION ? node->function : NULL;
    if (node->kind == IR_VARIABLE && node->variable->type->is_closure)
        function = ir_method(bindings->unit, node->variable->type, ROLE_CALL_OPERATOR);
    if (function && !function->is_library)
        PUSH(bindings->unit->arena, &bindings->found, ir_definition(bindings->unit, function));
}

static void find_binding(const IrNode *node, void *bindings) {
    const IrFunction *callee = node->kind == IR_CALL ? ir_callee(node) : NULL;
    if (!callee || !callee->is_library || !callee->self ||
        !text_among(callee->name, "pybind11::module_::def pybind11::class_::def "
                                  "pybind11::class_::def_static torch::Library::def "
                                  "torch::Library::impl"))
        return;
    for (size_t index = 2; index < node->operands.count; index++)
        ir_walk(node->operands.items[index], find_function, bindings);
}

IrFunctions bound_functions(IrUnit *unit) {
    Bindings bindings = {.unit = unit};
    for (size_t index = 0; index < unit->functions.count; index++)
        if (!unit->functions.items[index]->is_kernel && !unit->functions.items[index]->on_device)
            ir_walk(ir_body(unit, unit->functions.items[index]), find_binding, &bindings);
    return bindings.found;
}

bool is_bound_function(const Engine *engine, const IrFunction *function) {
    static const char key;
    Bindings *bindings = unit_attachment(engine, &key, sizeof *bindings);
    if (!bindings->is_done)
        *bindings = (Bindings){engine->unit, bound_functions(engine->unit), true};
    EACH(bound, &bindings->found)
        if (*bound == function)
            return true;
    return false;
}
