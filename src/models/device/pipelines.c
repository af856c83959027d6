// A model of the copies that a group makes together, and of a `cuda::pipeline` that a block shares.
// As in libcu++, each stage of such a pipeline has two mbarriers: one that its producers arrive at,
// and one for its consumers.
#include "base/text.h"
#include "models/device/operations.h"

enum {
    // Where the model keeps things in a pipeline object
    PRODUCED_AT = 0, // the stages that the thread has committed so far
    CONSUMED_AT = 1,
    STAGES_AT = 2,
    STATE_AT = 8,
    // In its shared state
    STAGE_BYTES = 16,
    CONSUMED_BARRIER = 8,
};

// The threads of the call's group, or NULL if that is not known. Without a group there is one.
static Term group_size(const Operation *operation) {
    Engine *engine = operation->engine;
    const IrType *group = operation->group;
    if (!group)
        return engine->one;
    if (text_ends_with(group->name, "::thread_block"))
        return thread_count(engine, engine->launch);
    return name_matches(group->name, "*tile*") && group->template_arguments.count
               ? term_constant(engine->terms, group->template_arguments.items[0].value)
               : NULL;
}

static Term rank_in(const Operation *operation, Term size) {
    Engine *engine = operation->engine;
    return term_remainder(engine->terms, thread_rank(engine, engine->launch), size);
}

static void not_modelled(const Operation *operation) {
    synchronize_opaquely(operation->engine, operation->call);
    engine_call_unknown(operation->engine, operation->call);
}

// Which thread copies which bytes is not specified. Here each takes one stretch.
static void copy_together(const Operation *operation, Step step) {
    Engine *engine = operation->engine;
    Terms *terms = engine->terms;
    Term size = group_size(operation), bytes = operation->amount;
    if (!size || !bytes || pointer_space(engine, operation->target) != SPACE_SHARED) {
        not_modelled(operation);
        return;
    }
    Term share = term_divide(terms, term_offset(terms, term_add(terms, bytes, size), -1), size);
    Term start = term_multiply(terms, share, rank_in(operation, size));
    step.kind = STEP_ACCESS;
    step.access_kind = ACCESS_WRITE;
    step.address = term_add(terms, operation->target, start);
    step.amount = term_minimum(terms, share, term_subtract(terms, bytes, start));
    add_step(operation, step);
    engine->launch->run->has_exact_sync = true;
    if (engine->script)
        return;
    engine->launch->run->has_handshake = true;
    memory_expose_const(engine, operation->source);
    memory_escape(engine, operation->source);
    memory_expose(engine, operation->target);
    engine->launch->run->is_complete = false;
}

static void copy_for_object(const Operation *operation) {
    const IrVariables *parameters = &operation->call->function->parameters;
    bool has_barrier =
        name_matches(parameters->items[parameters->count - 1]->type->element->name, "*barrier");
    if (operation->operand_count != 4)
        not_modelled(operation);
    else if (has_barrier)
        copy_together(operation, (Step){.barrier = operation->barrier});
    else
        copy_together(operation, (Step){.queue = QUEUE_COPIES});
}

// With five arguments it counts elements, and copies as many as both sides have.
static void copy_for_group(const Operation *operation) {
    Operation copy = *operation;
    Terms *terms = operation->engine->terms;
    const IrType *element = operation->call->function->parameters.items[1]->type->element;
    if (operation->count && element) {
        copy.source = operation->amount;
        copy.amount = term_scale(terms, term_minimum(terms, operation->source, operation->count),
                                 element->size);
    }
    copy_together(&copy, (Step){.queue = QUEUE_COPIES});
    add_step(operation, (Step){.kind = STEP_COMMIT, .queue = QUEUE_COPIES});
}

static void synchronize_group(const Operation *operation) {
    Engine *engine = operation->engine;
    Term size = group_size(operation);
    if (size == thread_count(engine, engine->launch))
        engine_barrier(engine, SCOPE_BLOCK, operation->call);
    else if (term_is_constant(size) && size->value <= WARP_SIZE)
        join_tile(engine, operation->call, size->value);
    else
        synchronize_opaquely(engine, operation->call);
}

static void wait_for_group(const Operation *operation) {
    const IrFunction *function = operation->call->function;
    int64_t left =
        text_ends_with(function->name, "prior") ? function->template_arguments.items[0].value : 0;
    wait_for_all_but(operation->engine, operation->call,
                     term_constant(operation->engine->terms, left));
    synchronize_group(operation);
}

static Term field(const Operation *operation, int64_t offset) {
    Engine *engine = operation->engine;
    const IrType *type = offset == STATE_AT ? ir_pointer_to(engine->unit, engine->unit->void_type)
                                            : engine->unit->char_type;
    return memory_read(engine, term_offset(engine->terms, operation->object, offset), type).term;
}

static void set_field(const Operation *operation, int64_t offset, Term value) {
    Engine *engine = operation->engine;
    const IrType *type = offset == STATE_AT ? ir_pointer_to(engine->unit, engine->unit->void_type)
                                            : engine->unit->char_type;
    memory_write(engine, term_offset(engine->terms, operation->object, offset), type,
                 value_of(value));
}

// `count` is the number of producers, or the thread's role, in which a producer is 0.
static Term is_producer(const Operation *operation) {
    Engine *engine = operation->engine;
    if (*operation->call->function->parameters.items[2]->type->name)
        return term_equal(engine->terms, operation->count, engine->zero);
    return term_less(engine->terms, rank_in(operation, group_size(operation)), operation->count);
}

static void make(const Operation *operation) {
    Engine *engine = operation->engine;
    Terms *terms = engine->terms;
    Operation made = *operation;
    made.object = operation->call->result_address.term;
    if (!operation->barrier || !made.object || !group_size(operation)) {
        not_modelled(operation);
        return;
    }
    const IrType *state = operation->call->function->parameters.items[1]->type->element;
    int64_t stages = state->size / STAGE_BYTES;
    set_field(&made, PRODUCED_AT, engine->zero);
    set_field(&made, CONSUMED_AT, engine->zero);
    set_field(&made, STAGES_AT, term_constant(terms, stages));
    set_field(&made, STATE_AT, operation->barrier);
    Term produces = operation->count ? is_producer(operation) : engine->one;
    Term consumes = operation->count ? term_not(terms, produces) : engine->one;
    Term is_first = term_equal(terms, rank_in(operation, group_size(operation)), engine->zero);
    for (int enrols = 0; enrols < 2; enrols++) {
        for (int64_t at = 0; at < stages * STAGE_BYTES; at += CONSUMED_BARRIER)
            add_step(operation, (Step){.kind = enrols ? STEP_ENROL : STEP_INIT,
                                       .barrier = term_offset(terms, operation->barrier, at),
                                       .amount = term_constant(terms, enrols),
                                       .guard = !enrols            ? is_first
                                                : at % STAGE_BYTES ? consumes
                                                                   : produces});
        synchronize_group(operation);
    }
}

// The barrier of the stage that a counter is at, and the parity of that stage's present phase.
static Step at_stage(const Operation *operation, StepKind kind, int64_t counter, int64_t barrier) {
    Terms *terms = operation->engine->terms;
    Term count = field(operation, counter), stages = field(operation, STAGES_AT);
    Term offset = term_scale(terms, term_remainder(terms, count, stages), STAGE_BYTES);
    Term round = term_offset(terms, term_divide(terms, count, stages), barrier == CONSUMED_BARRIER);
    return (Step){
        .kind = kind,
        .barrier = term_add(terms, field(operation, STATE_AT), term_offset(terms, offset, barrier)),
        .amount = kind == STEP_WAIT_PARITY ? round : operation->engine->one};
}

static void leave_stage(const Operation *operation, int64_t counter, int64_t barrier) {
    add_ordering_step(operation, at_stage(operation, STEP_ARRIVE, counter, barrier));
    set_field(operation, counter,
              term_offset(operation->engine->terms, field(operation, counter), 1));
}

static void acquire(const Operation *operation) {
    add_ordering_step(operation,
                      at_stage(operation, STEP_WAIT_PARITY, PRODUCED_AT, CONSUMED_BARRIER));
}

static void commit(const Operation *operation) {
    add_step(operation, at_stage(operation, STEP_ATTACH, PRODUCED_AT, 0));
    leave_stage(operation, PRODUCED_AT, 0);
}

static void wait(const Operation *operation) {
    add_ordering_step(operation, at_stage(operation, STEP_WAIT_PARITY, CONSUMED_AT, 0));
}

static void release(const Operation *operation) {
    leave_stage(operation, CONSUMED_AT, CONSUMED_BARRIER);
}

const OperationRow pipeline_rows[] = {
    {"cuda::memcpy_async", "tsab", copy_for_object},
    {"cooperative_groups::memcpy_async", "tsac", copy_for_group},
    {"cooperative_groups::wait?(_prior)", "", wait_for_group},
    {"cuda::make_pipeline", "bc", make},
    {"cuda::pipeline::producer_acquire", "o", acquire},
    {"cuda::pipeline::producer_commit", "o", commit},
    {"cuda::pipeline::consumer_wait", "o", wait},
    {"cuda::pipeline::consumer_release", "o", release},
    {"cuda::pipeline::~pipeline cuda::pipeline_shared_state::*", "", do_nothing},
    {0},
};
