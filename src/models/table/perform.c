// Performs a call by its model. Each effect's operands are evaluated for the call, and its verb's
// function (see verbs.def) changes the state. The accesses that the device makes are collected
// meanwhile, and are queued on the call's stream as one work when the last effect is done.
#include "models/table/perform.h"

#include "base/text.h"
#include "engine/model.h"
#include "models/table/calls.h"

Argument perform_argument(const Performance *performance, size_t index) {
    return performance->operands[index].argument;
}

Term perform_term(const Performance *performance, size_t index) {
    return performance->operands[index].argument.value.term;
}

const char *perform_text(const Performance *performance, size_t index) {
    return performance->effect->operands[index].text;
}

void perform_output(Performance *performance, Term term) {
    Engine *engine = performance->engine;
    Call *call = performance->call;
    Value value = value_from(engine, term, call->node, (Value){0}, (Value){0});
    const IrType *type = operand_pointee(performance->operands[0]);
    if (type && type->kind == TYPE_ARRAY &&
        performance->effect->operands[0].kind == EXPRESSION_ADDRESS)
        type = type->element;
    if (performance->effect->operands[0].kind == EXPRESSION_RESULT)
        call->result = value;
    else if (perform_term(performance, 0) && !term_is(perform_term(performance, 0), 0))
        effect_store(engine, call, perform_argument(performance, 0).value,
                     type && ir_is_scalar(type) ? type : engine->unit->size_type, value);
}

void perform_queue(Performance *performance, Argument pointer, Value bytes, AccessKind kind,
                   Side side) {
    Engine *engine = performance->engine;
    performance->has_work = true;
    Term offset = NULL;
    const Region *region = pointer_region(engine, pointer.value.term, &offset);
    // The driver stages pageable memory at once, so a copy into it cannot return early.
    bool is_staged = side == SIDE_EITHER && (!region || region->space == SPACE_UNKNOWN ||
                                             space_is_pageable(region->space));
    performance->blocks |= is_staged && kind & ACCESS_WRITE;
    if (region)
        PUSH(engine->arena, &performance->accesses,
             (Access){.kind = kind,
                      .side = side,
                      .site = performance->call->site,
                      .pointer = pointer.value,
                      .target = {TARGET_REGION, engine->one, region, offset, NULL},
                      .is_only_target = true,
                      .bytes = bytes,
                      .node = pointer.node,
                      .guard = engine->state.guard,
                      .facts = engine->state.facts});
}

Work perform_work(const Performance *performance) {
    Arena *arena = performance->engine->arena;
    const Call *call = performance->call;
    return (Work){.site = call->site,
                  .stream = performance->stream,
                  .call = arena_copy(arena, call, sizeof *call)};
}

void perform_flush(Performance *performance) {
    Engine *engine = performance->engine;
    if (!performance->has_work || engine->launch)
        return;
    Work work = perform_work(performance);
    work.accesses = performance->accesses.items;
    work.access_count = performance->accesses.count;
    work.lingers = performance->lingers && !performance->blocks;
    if (work.lingers)
        streams_wait(engine, performance->stream);
    performance->enqueue(engine, work);
    if (performance->blocks)
        streams_wait(engine, performance->stream);
    performance->has_work = false;
    performance->accesses = (__typeof__(performance->accesses)){0};
}

void verb_return(Performance *performance) {
    performance->call->result = perform_argument(performance, 0).value;
}

void verb_stop(Performance *performance) {
    state_stop(performance->engine);
}

void verb_fact(Performance *performance) {
    (void)performance;
}

static void perform_effect(Performance *performance, const Effect *effect) {
    static void (*const performers[])(Performance *) = {
#define VERB(id, name, signature, performer) verb_##performer,
#include "models/table/verbs.def"
#undef VERB
    };
    performance->effect = effect;
    if (!effect_applies(performance->engine, performance->call, effect)) {
        perform_select(performance, 0);
        return;
    }
    for (size_t index = 0; index < MAX_OPERANDS; index++)
        performance->operands[index] =
            operand_evaluate(performance->engine, performance->call, &effect->operands[index]);
    performers[effect->verb](performance);
}

static void perform_model(Engine *engine, Call *call, const Model *model) {
    Term stream = api_stream(call).value.term;
    Performance performance = {.engine = engine,
                               .call = call,
                               .stream = stream ? stream : engine->zero,
                               .enqueue = streams_enqueue,
                               .is_async = stream != NULL};
    EACH(effect, &model->effects)
        if (!performance.is_done && state_is_live(&engine->state))
            perform_effect(&performance, effect);
    perform_flush(&performance);
    if (performance.is_node)
        perform_add_node(&performance);
    const IrType *type = call->function->return_type;
    if (call->result_address.term)
        memory_forget(engine, call->result_address.term, term_constant(engine->terms, type->size));
    else if (!call->result.term && ir_is_scalar(type) && !type_is_status(type))
        call->result = value_returned(engine, call->function);
}

bool table_call(Engine *engine, Call *call) {
    const IrFunction *function = call->function;
    const Model *model = api_model(engine, function);
    if (!model)
        return false;
    if (text_ends_with(function->name, "_ptsz") || text_ends_with(function->name, "_ptds"))
        streams_use_per_thread(engine);
    perform_model(engine, call, model);
    return true;
}
