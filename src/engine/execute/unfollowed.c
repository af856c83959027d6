// Calls that are not followed: the function has no body here, is not known, or has used up its
// budget. Such a call is taken to do anything that its arguments allow, so that what the engine
// still knows afterwards is true. Where that leaves CUDA code or memory unchecked, a gap is
// recorded.
#include "engine/execute/executor.h"

static bool is_callback(Engine *engine, Argument argument) {
    const IrType *type = argument_pointee(argument);
    if (type && type->is_closure)
        return true;
    Term term = argument.value.term;
    if (type && type->kind == TYPE_POINTER && type->element->kind == TYPE_FUNCTION)
        term = memory_read(engine, term, type).term;
    const IrFunction *function = term && term->kind == TERM_SYMBOL ? term->symbol->function : NULL;
    return function && !function->is_library && !function->is_kernel;
}

void engine_lose_callbacks(Engine *engine, const Call *call) {
    for (size_t index = 0; index < call->count && !engine->launch; index++)
        if (is_callback(engine, call_argument(call, index))) {
            memory_expose_globals(engine, true);
            engine->world->analysis->models->unfollowed(engine, NULL);
            return;
        }
}

static bool has_mutable_member(const IrType *type) {
    EACH(field, &type->fields)
        if ((*field)->is_mutable || has_mutable_member((*field)->type))
            return true;
    return false;
}

static bool is_read_only(const IrVariable *parameter) {
    return parameter && parameter->type->const_target &&
           !has_mutable_member(parameter->type->element);
}

// Device code can only use a texture or a surface, and never keep or destroy it.
static bool is_fetched_through(const Engine *engine, Term argument) {
    const Region *region = engine->launch ? pointer_region(engine, argument, NULL) : NULL;
    return region && region->kind == REGION_HANDLE;
}

// `parameter` is NULL if the function, or that part of its signature, is not known.
static void expose_argument(Engine *engine, Term argument, const IrVariable *parameter) {
    if (is_read_only(parameter))
        memory_expose_const(engine, argument);
    else
        memory_expose_object(engine, argument, parameter ? parameter->type->element : NULL);
}

void engine_call_unknown(Engine *engine, Call *call) {
    const IrFunction *function = call->function;
    if (function && function->is_library && !engine->launch) {
        engine->world->analysis->models->unfollowed(engine, function);
        engine_lose_callbacks(engine, call);
    }
    if (call->result_address.term && function && function->return_type->size)
        memory_forget(engine, call->result_address.term,
                      term_constant(engine->terms, function->return_type->size));
    if (call->self.term)
        expose_argument(engine, call->self.term, function ? function->self : NULL);
    for (size_t index = 0; index < call->count; index++) {
        Term argument = call->arguments[index].term;
        if (!argument || !(argument->depends & DEPENDS_ADDRESS) ||
            (function && function->is_library && is_fetched_through(engine, argument)))
            continue;
        bool is_declared = function && index < function->parameters.count;
        expose_argument(engine, argument, is_declared ? function->parameters.items[index] : NULL);
    }
}

void engine_call_unseen(Engine *engine, Call *call) {
    engine_call_unknown(engine, call);
    IrFunction *function = call->function;
    memory_note_unseen_call(engine);
    memory_expose_globals(engine,
                          !function || (!function->foreign && ir_body(engine->unit, function)));
    if (engine->launch)
        engine->world->analysis->models->unseen_on_device(engine, call);
    else
        engine->world->analysis->models->unfollowed(engine, NULL);
}

static bool passes_cuda_memory(const Engine *engine, const Call *call) {
    for (size_t index = 0; index <= call->count; index++) {
        Term pointer = index < call->count ? call->arguments[index].term : call->self.term;
        Regions reached = pointer ? memory_reach(engine, pointer) : (Regions){0};
        EACH(region, &reached)
            if ((*region)->space >= SPACE_PINNED)
                return true;
    }
    return false;
}

static void record_missing_body(const Engine *engine, const Call *call) {
    if (engine->muted || !passes_cuda_memory(engine, call))
        return;
    if (!call->function || call->is_unresolved)
        record_gap(engine, GAP_NO_BODY, call->site, NULL,
                   "CUDA memory is given to a function that is chosen at run time");
    else if (call->function->foreign)
        record_gap(engine, GAP_PRECISION, call->site, NULL,
                   "'%s' is checked in its own file, and not with the arguments of this call",
                   call->function->name);
    else
        record_gap(engine, GAP_NO_BODY, call->site,
                   "describe it under \"models\" in .cudalint.json",
                   "'%s' is given CUDA memory, and has no body in this file", call->function->name);
}

static bool is_notable(const Engine *engine, const IrFunction *function) {
    return engine->launch || map_get_pointer(&engine->world->analysis->notable, function);
}

// Whether the function has run before, and did nothing with CUDA.
static bool is_plain_host_code(const Engine *engine, const Call *call) {
    return !call->is_unresolved && was_entered(engine->world->analysis, call->function) &&
           !is_notable(engine, call->function);
}

// A rehearsal follows small helpers, such as a wrapper of an allocator, and not the whole program.
static bool is_near_rehearsed_code(const Run *run) {
    const Frame *frame = run->frame;
    while (frame->depth > 2 && frame->caller)
        frame = frame->caller;
    return frame->depth < 2 || frame->steps_left - run->steps_left < REHEARSED_CALL_STEPS;
}

static bool is_affordable(const Engine *engine, const IrFunction *function) {
    const Run *run = engine->run;
    if (engine->world->analysis->rehearses)
        return !run->frame->function || (run->steps_left > 0 && is_near_rehearsed_code(run));
    if (run->steps_left > 0 || (engine->muted && !engine->launch))
        return run->steps_left > 0;
    return !map_get_pointer(&run->entered, function) ||
           (is_notable(engine, function) && run->steps_left > -OVERDRAFT_STEPS);
}

// Skipping a call of plain host code, which has been checked before, only loses its results.
static void record_skipped_call(Engine *engine, const Call *call, bool is_recursive) {
    IrFunction *function = call->function;
    keep_for_later(engine, function);
    bool is_new = !was_entered(engine->world->analysis, function);
    bool matters = is_notable(engine, function) || is_new;
    if (engine->muted || (!matters && !passes_cuda_memory(engine, call)))
        return;
    if (is_recursive)
        record_gap(engine, GAP_PRECISION, call->site, NULL,
                   "the recursion of '%s' is not followed to its end", function->name);
    else if (engine->run->frame->depth >= MAX_CALL_DEPTH)
        record_gap(engine, matters ? GAP_BUDGET : GAP_PRECISION, call->site, NULL,
                   "calls are followed only %d deep", MAX_CALL_DEPTH);
    else
        record_gap(engine, matters ? GAP_BUDGET : GAP_PRECISION, call->site, NULL,
                   "the budget of steps ran out before this call of '%s'", function->name);
}

static void forget_counts(Engine *engine, Call *call) {
    Value *arguments = arena_copy(engine->arena, call->arguments, call->count * sizeof(Value));
    const IrVariables *parameters = &call->function->parameters;
    for (size_t index = 0; index < call->count && index < parameters->count; index++)
        if (parameters->items[index]->type->kind == TYPE_INTEGER)
            arguments[index] = value_of(term_unknown(engine, ANY_INTEGER, NULL));
    call->arguments = arguments;
    call->ends_recursion = true;
}

// A recursion whose every condition is decided is like a loop with known bounds, and has yet to
// reach its base case. It is unrolled. If that takes too long, a last call with unknown integers
// enters the branches that are left.
static bool unrolls_recursion(Engine *engine, Call *call, const IrFunction *function, int active) {
    int64_t first_step = 0;
    for (const Frame *frame = engine->run->frame; frame; frame = frame->caller) {
        if (frame->function != function)
            continue;
        if (frame->ends_recursion || frame->guard != engine->state.guard)
            return false;
        first_step = frame->steps_left;
    }
    if (!call->count || (!is_notable(engine, function) && !passes_cuda_memory(engine, call)))
        return false;
    if (active >= MAX_UNROLLED || first_step - engine->run->steps_left > MAX_UNROLLED_STEPS)
        forget_counts(engine, call);
    return true;
}

bool can_enter(Engine *engine, Call *call) {
    IrFunction *function = version_to_run(engine, call->function);
    bool is_too_far = function->foreign && !engine->launch && !may_follow_abroad(engine, function);
    if (call->is_unresolved || function->is_kernel || is_too_far ||
        !ir_body(engine->unit, function)) {
        record_missing_body(engine, call);
        return false;
    }
    const Run *run = engine->run;
    bool is_shallow = run->frame->depth < MAX_CALL_DEPTH;
    int active = 0, imported = 0;
    for (const Frame *frame = run->frame; frame; frame = frame->caller) {
        active += frame->function == function;
        imported += frame->function && frame->function->is_imported;
    }
    if (function->is_imported && !engine->launch && imported >= MAX_IMPORTED_DEPTH)
        return false;
    if (is_affordable(engine, function) && is_shallow &&
        (active < MAX_RECURSION || unrolls_recursion(engine, call, function, active)))
        return true;
    if (function->foreign && !engine->launch && !engine->world->is_abroad)
        record_missing_body(engine, call);
    else
        record_skipped_call(engine, call, active >= MAX_RECURSION);
    return false;
}

void call_unfollowed(Engine *engine, Call *call) {
    if (!call->function)
        record_missing_body(engine, call);
    if (is_plain_host_code(engine, call)) {
        engine_call_unknown(engine, call);
        memory_expose_globals(engine, !call->function->foreign);
        // The function may have given a definite answer before, so no finding may rest on this one.
        if (call->function->return_type->kind == TYPE_BOOL) {
            call->result = value_returned(engine, call->function);
            term_lose_atoms(call->result.term);
        }
    } else {
        call->is_unresolved = true;
        engine_call_unseen(engine, call);
    }
}
