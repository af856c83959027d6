// Finds the model of a C++ library's function, and performs calls with it. A function is known by
// its scope (a class or a namespace) and its member name, so one model serves all overloads and
// instantiations. A model in C++ (bodies/) comes first, and then a row of the tables in this
// folder. Either gets the call's arguments as operands, which look through references.
#include "models/cxx/calls.h"

#include "base/text.h"
#include "models/cxx/model.h"

#include <string.h>

static const Model *const tables[] = {
    number_models,
    value_models,
    utility_models,
    iterator_models,
    view_models,
    sequence_models,
    map_models,
    owner_models,
    algorithm_models,
    intrinsic_models,
    reflection_models,
    list_models,
    array_models,
    parallel_models,
    framework_models,
    tensor_handle_models,
    tensor_option_models,
    tensor_shape_models,
    tensor_pointer_models,
    torch_context_models,
    tensor_operation_models,
};

typedef struct {
    IrFunction *body;   // the model in C++, or NULL
    const Model *model; // the model in C, or NULL
    const char *member;
} Match;

// libcu++'s cuda::std, and the one that models in C++ call, are spelled std.
static const char *plain_scope(const char *name) {
    bool is_nested =
        text_starts_with(name, "cuda::std") || text_starts_with(name, "__cudalint::std");
    return is_nested ? strstr(name, "std") : name;
}

const char *library_name(const IrType *type) {
    return plain_scope(type->name);
}

bool is_named(const IrType *type, const char *names) {
    return type->kind == TYPE_RECORD && type->is_library && name_matches(library_name(type), names);
}

IrType *template_type(const IrType *type, size_t index) {
    return index < type->template_arguments.count ? type->template_arguments.items[index].type
                                                  : NULL;
}

IrType *element_type(IrType *type) {
    return type->kind == TYPE_ARRAY ? type->element : type;
}

static const Model *find_row(const char *scope, const char *member) {
    bool applies = false;
    for (size_t index = 0; index < COUNT_OF(tables); index++)
        for (const Model *row = tables[index]; row->names; row++)
            if (!row->perform)
                applies = name_matches(scope, row->names);
            else if (applies && name_matches(member, row->names))
                return row;
    return NULL;
}

static const Match *find_match(Engine *engine, const char *scope, const char *member) {
    IrUnit *unit = engine->unit;
    Map *known = unit_attachment(engine, intrinsic_models, sizeof(Map));
    const char *key = arena_format(engine->arena, "%s %s", scope, member);
    Match *match = map_get_string(known, key);
    if (!match) {
        match = NEW(unit->arena, Match);
        *match = (Match){unit->find_model ? unit->find_model(unit, scope, member) : NULL,
                         find_row(scope, member), member};
        map_put_string(unit->arena, known, key, match);
    }
    return match;
}

static bool perform(const Match *match, Use *use) {
    if (!match->model && !match->body)
        return false;
    use->terms = use->engine->terms;
    use->member = match->member;
    use->detail = match->model ? match->model->detail : NULL;
    if (!match->body || !run_body(use, match->body))
        (match->model ? match->model->perform : let_go)(use);
    return true;
}

// Where a qualified name's last part starts. The type in a conversion's name may hold "::" too.
static const char *last_part(const char *name) {
    const char *separator = strstr(name, "::");
    return separator && !text_starts_with(name, "operator") ? last_part(separator + 2) : name;
}

static const char *member_name(const IrFunction *function) {
    const char *member = last_part(function->name);
    if (function->role == ROLE_CONSTRUCTOR)
        return "constructor";
    if (function->role == ROLE_DESTRUCTOR)
        return "destructor";
    return function->self && text_starts_with(member, "operator ") ? "conversion" : member;
}

static const char *scope_name(Arena *arena, const IrFunction *function) {
    const char *member = last_part(function->name);
    if (!function->self && text_starts_with(member, "operator"))
        EACH(parameter, &function->parameters) {
            const IrType *target = (*parameter)->type->element;
            if (target && target->kind == TYPE_RECORD)
                return library_name(target);
        }
    if (member == function->name)
        return "::";
    return plain_scope(
        arena_substring(arena, function->name, (size_t)(member - function->name) - 2));
}

static const Match *match_function(Engine *engine, const IrFunction *function) {
    Map *known = unit_attachment(engine, tables, sizeof(Map));
    const Match *match = map_get_pointer(known, function);
    if (!match) {
        match = find_match(engine, scope_name(engine->arena, function), member_name(function));
        map_put_pointer(engine->unit->arena, known, function, match);
    }
    return match;
}

static Operand argument_operand(Engine *engine, const Call *call, size_t index) {
    Argument argument = call_argument(call, index);
    Operand result = {.value = argument.value, .node = argument.node};
    if (index >= call->function->parameters.count) {
        result.type = argument.node ? argument.node->type : engine->unit->long_type;
        return result;
    }
    const IrVariable *parameter = call->function->parameters.items[index];
    result.type = parameter->type;
    if (!parameter->is_reference && !parameter->by_value)
        return result;
    return (Operand){.type = parameter->type->element,
                     .address = argument.value,
                     .node = argument.node,
                     .is_const = parameter->type->const_target,
                     .is_movable = parameter->by_value || parameter->is_rvalue};
}

static Operand self_operand(const Call *call) {
    const IrFunction *function = call->function;
    return (Operand){.type = function->self->type->element,
                     .address = call->self,
                     .node = call->node ? ir_operand(call->node, function->result ? 2 : 1) : NULL,
                     .is_const = function->self->type->const_target};
}

bool library_call(Engine *engine, Call *call) {
    const Match *match = match_function(engine, call->function);
    if (!match->model && !match->body)
        return false;
    Use use = {.engine = engine, .call = call, .answer = call};
    if (call->function->is_model) {
        use.call = call->modelled;
        read_intrinsic_operands(&use);
    } else {
        Operand *operands = NEW_ARRAY(engine->arena, Operand, call->count + 1);
        use.operands = operands;
        if (call->function->self)
            operands[use.count++] = self_operand(call);
        for (size_t index = 0; index < call->count; index++)
            operands[use.count++] = argument_operand(engine, call, index);
    }
    return perform(match, &use);
}

bool perform_member(const Use *use, const char *member, const Operand *operands, size_t count) {
    const IrType *type = operands[0].type;
    Call dropped = {.function = &(IrFunction){.return_type = use->engine->unit->void_type}};
    Use inner = {.engine = use->engine,
                 .call = use->call,
                 .answer = &dropped,
                 .operands = operands,
                 .count = count};
    return type->is_library && perform(find_match(use->engine, library_name(type), member), &inner);
}
