// Finds the row of an asynchronous operation, and reads the call's operands for it.
#include "models/device/operations.h"

#include "base/text.h"

#include <string.h>

void add_step(const Operation *operation, Step step) {
    step.site = operation->call->site;
    engine_step(operation->engine, step);
}

void add_ordering_step(const Operation *operation, Step step) {
    synchronize_by_step(operation->engine, operation->call, step);
}

void do_nothing(const Operation *operation) {
    (void)operation;
}

// A size may come in an `aligned_size_t`, and a count as the type of an `n32_t`.
static Term record_operand(Operation *operation, const IrType *type, Term address) {
    Engine *engine = operation->engine;
    const IrTemplateArguments *arguments = &type->template_arguments;
    if (text_starts_with(type->name, "cooperative_groups::")) {
        operation->group = type;
        return NULL;
    }
    if (text_ends_with(type->name, "aligned_size_t"))
        return memory_read(engine, address, engine->unit->size_type).term;
    if (!text_ends_with(type->name, "integral_constant") || arguments->count < 2)
        return address;
    if (!*arguments->items[0].type->name)
        return term_constant(engine->terms, arguments->items[1].value);
    operation->tag = operation->tag < 0 ? arguments->items[1].value : operation->tag;
    return NULL;
}

static TermList operands_of(Operation *operation) {
    Engine *engine = operation->engine;
    const Call *call = operation->call;
    const IrVariables *parameters = &call->function->parameters;
    TermList operands = {0};
    if (call->self.term)
        PUSH(engine->arena, &operands, call->self.term);
    for (size_t index = 0; index < call->count; index++) {
        const IrVariable *parameter = index < parameters->count ? parameters->items[index] : NULL;
        const IrType *referent = parameter && (parameter->is_reference || parameter->by_value)
                                     ? parameter->type->element
                                     : NULL;
        Term term = call->arguments[index].term;
        if (referent && referent->kind == TYPE_RECORD)
            term = record_operand(operation, referent, term);
        else if (referent && ir_is_scalar(referent))
            term = memory_read(engine, term, referent).term;
        if (term)
            PUSH(engine->arena, &operands, state_simplify(engine, term));
    }
    return operands;
}

static void perform(Engine *engine, Call *call, const OperationRow *row) {
    static const char initials[] = "tsbacmo";
    Operation operation = {.engine = engine, .call = call, .tag = -1};
    Term *members[] = {&operation.target, &operation.source, &operation.barrier, &operation.amount,
                       &operation.count,  &operation.mask,   &operation.object};
    TermList operands = operands_of(&operation);
    operation.operand_count = operands.count;
    size_t index = 0;
    for (const char *letter = row->letters; *letter && index < operands.count; letter++) {
        if (*letter == '*')
            index = operands.count - strlen(letter + 1);
        else if (*letter == '-')
            index++;
        else
            *members[strchr(initials, *letter) - initials] = operands.items[index++];
    }
    row->perform(&operation);
}

// A name is looked up once for each unit.
static const OperationRow *row_of(const Engine *engine, const char *name) {
    static const OperationRow none = {0};
    static const OperationRow *const tables[] = {barrier_rows, bulk_rows, cluster_rows,
                                                 pipeline_rows};
    Map *rows = unit_attachment(engine, &none, sizeof *rows);
    const OperationRow *found = map_get_string(rows, name);
    if (found)
        return found;
    found = &none;
    for (size_t table = 0; table < COUNT_OF(tables); table++)
        for (const OperationRow *row = tables[table]; row->names && found == &none; row++)
            found = name_matches(name, row->names) ? row : found;
    map_put_string(engine->unit->arena, rows, name, found);
    return found;
}

bool asynchronous_call(Engine *engine, Call *call) {
    const IrFunction *function = call->function;
    const char *name = function->name;
    // `sync(cluster)` is `cluster.sync()`.
    const IrType *subject =
        function->parameters.count ? function->parameters.items[0]->type->element : NULL;
    if (subject && text_equal(name, "cooperative_groups::sync") &&
        text_equal(subject->name, "cooperative_groups::cluster_group"))
        name = "cooperative_groups::cluster_group::sync";
    // A barrier in global memory may bind any blocks.
    bool is_wide = subject && text_equal(name, "cuda::init") && call->count &&
                   pointer_space(engine, call->arguments[0].term) != SPACE_SHARED;
    is_wide |= call->self.term && text_starts_with(name, "cuda::") && strstr(name, "barrier") &&
               pointer_space(engine, call->self.term) != SPACE_SHARED;
    const OperationRow *row = row_of(engine, name);
    if (!row->names || is_wide)
        return false;
    perform(engine, call, row);
    return true;
}
