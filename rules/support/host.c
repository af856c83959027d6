// What the rules about host code share.
#include "rules/support/host.h"

#include "base/text.h"
#include "models/table/api.h"

const char *describe_call(const Engine *engine, const Call *call) {
    return describe_function(engine, call->function);
}

const char *describe_actor(const Engine *engine, const Access *access) {
    if (access->launch)
        return "device code";
    bool is_library = access->call && access->call->function->is_library;
    return is_library ? describe_call(engine, access->call) : "host code";
}

const char *describe_work(const Engine *engine, const Work *work) {
    return work->launch ? describe_kernel(engine, work->launch->kernel)
                        : describe_call(engine, work->call);
}

size_t argument_into(const Engine *engine, const Launch *launch, const Region *region) {
    size_t index = 0;
    while (index < launch->count &&
           pointer_region(engine, launch->arguments[index].term, NULL) != region)
        index++;
    return index;
}

const char *describe_passed(const Engine *engine, const Launch *launch, const Region *region) {
    size_t index = argument_into(engine, launch, region);
    bool is_passed = launch->argument_nodes && index < launch->count;
    return describe_memory(engine, is_passed ? launch->argument_nodes[index] : NULL, region);
}

const char *describe_operand(const Engine *engine, const Access *access) {
    return access->launch ? describe_passed(engine, access->launch, access->target.region)
                          : describe_memory(engine, access->node, access->target.region);
}

bool region_has_ended(const Engine *engine, const Region *region, Term guard, Site *end) {
    if (region->is_many)
        return false;
    Term ended = memory_released(engine, region, end);
    return !term_is(ended, 0) &&
           term_decide(engine->terms, term_and(engine->terms, guard, engine->state.facts), ended) ==
               ALWAYS;
}

bool is_first_use(const Engine *engine, const Access *access) {
    const Region *region = access->target.region;
    if (!region || region->kind != REGION_ALLOCATION || !term_is(engine->state.guard, 1))
        return false;
    Targets targets;
    pointer_targets(engine, access->pointer.term, &targets);
    const Region *other =
        targets.count == 2 ? targets.items[targets.items[0].region == region].region : NULL;
    return other && other->kind == REGION_UNKNOWN && !other->site.location.file &&
           (!other->space || other->space == region->space);
}

bool follows_allocation(const Engine *engine, const Region *region) {
    Parts tests = term_conjuncts(&engine->state.guard);
    for (size_t index = 0; index < tests.count; index++)
        if (tests.items[index]->id > region->base->id)
            return false;
    return region->kind == REGION_ALLOCATION;
}

const Region *only_allocation(const Engine *engine, Term pointer) {
    Targets targets;
    pointer_targets(engine, pointer, &targets);
    const Region *found = NULL;
    for (const Target *target = targets.items; target < targets.items + targets.count; target++) {
        if (target->kind == TARGET_NULL || target->kind == TARGET_UNSET)
            continue;
        if (!target->region || target->region->kind != REGION_ALLOCATION ||
            (found && found != target->region))
            return NULL;
        found = target->region;
    }
    return found;
}

bool region_is_blank(const Engine *engine, const Region *region) {
    Range written = region ? memory_written(engine, region) : ANY_INTEGER;
    return written.low > written.high;
}

bool region_is_cuda(const Region *region) {
    return region->kind == REGION_HANDLE || region->space >= SPACE_PINNED ||
           family_is_cuda(region->family);
}

bool family_is_cuda(const char *family) {
    return family && text_starts_with(family, "cu");
}

bool region_is_abandoned(const Engine *engine, const Region *region, const Call *call) {
    if (region->is_escaped || region->is_many || is_partly_seen(engine))
        return false;
    TermList held = {0};
    PUSH(engine->arena, &held, call->result.term);
    PUSH(engine->arena, &held, call->result_address.term);
    PUSH(engine->arena, &held, call->self.term);
    for (size_t index = 0; index < call->count; index++)
        PUSH(engine->arena, &held, call->arguments[index].term);
    return memory_is_unreachable(engine, region, &held);
}

bool region_is_lost(const Engine *engine, const Region *region, const Call *call) {
    return term_is(memory_released(engine, region, NULL), 0) &&
           region_is_abandoned(engine, region, call);
}

const IrVariable *region_parameter(const Region *region) {
    if (!region || !region->variable || !region->site.function)
        return NULL;
    EACH(parameter, &region->site.function->parameters)
        if (*parameter == region->variable)
            return *parameter;
    return NULL;
}

bool is_partly_seen(const Engine *engine) {
    return engine->unit->status != STATUS_ANALYZED;
}

void note_restated(Check *check, Finding *finding, const Restated *restated) {
    if (!restated)
        return;
    finding->severity = SEVERITY_WARNING;
    const IrNode *store = restated->store, *count = restated->reloaded;
    if (store)
        add_note(check, finding, store->location, "the code in view sets '%s' only like this",
                 store->operands.items[1]->field->name);
    if (count)
        add_note(check, finding, count->location,
                 "'%s' is taken to be the same here as at the allocation",
                 count->kind == IR_FIELD ? count->field->name : count->variable->name);
}

void explain_failed_copy(Check *check, Finding *finding, const Region *region) {
    explain(check, finding, CAUSE(CONTENTS, region));
    explain(check, finding, CAUSE(RESULT, region));
}

void explain_end(Check *check, Finding *finding, Aspect aspect, const Region *region, Site end) {
    Cause call = {aspect, end.location.file, end.caller, end.location.offset};
    add_cause(check, finding, call);
    explain(check, finding, call);
    explain(check, finding, CAUSE_OF(aspect, region, NULL, 0));
    if (aspect == ASPECT_LIFE) {
        call.aspect = ASPECT_RELEASE;
        explain(check, finding, call);
        explain(check, finding, CAUSE(RELEASE, region));
    }
}

void explain_reached(Check *check, Finding *finding, Aspect aspect, const Region *region) {
    if (!region || finding == &check->reports->discarded)
        return;
    explain(check, finding, CAUSE_OF(aspect, region, NULL, 0));
    Regions reached = memory_reach(check->engine, region->base);
    EACH(other, &reached)
        if (*other != region && (aspect != ASPECT_SPACE || space_is_pageable((*other)->space) ==
                                                               space_is_pageable(region->space)))
            explain(check, finding, CAUSE_OF(aspect, *other, NULL, 0));
}

Verdict is_address_of_pointer(const Engine *engine, const Transfer *transfer,
                              const Argument *argument) {
    const IrNode *node = argument->node ? ir_without_conversions(argument->node) : NULL;
    const IrType *pointee = argument_pointee(*argument);
    if (!node || !pointee || pointee->kind != TYPE_POINTER ||
        (node->kind != IR_VARIABLE && node->kind != IR_FIELD) ||
        !space_is_pageable(pointer_space(engine, argument->value.term)))
        return NEVER;
    bool is_source = argument == &transfer->source;
    if (is_source ? direction_starts_on_device(transfer->direction)
                  : direction_ends_on_device(transfer->direction) ||
                        (transfer->side == SIDE_DEVICE && !engine->launch))
        return ALWAYS;
    Term bytes = transfer->bytes.value.term;
    if (node->kind != IR_VARIABLE || !bytes)
        return NEVER;
    if (bytes->range.low > pointee->size)
        return ALWAYS;
    // A pointer is copied whole, and by its own size; any other count is one of its data.
    const Origin *origin = transfer->bytes.value.origin;
    const IrType *other = argument_pointee(is_source ? transfer->target : transfer->source);
    bool measures_data = ir_same_type(other ? other : pointee, pointee->element) && origin &&
                         origin->node->kind == IR_SIZEOF &&
                         ir_same_type(origin->node->measured, pointee->element);
    return transfer->side == SIDE_EITHER && (!term_is(bytes, pointee->size) || measures_data) &&
                   heuristic(engine, "count-is-not-of-one-pointer")
               ? MAYBE
               : NEVER;
}

static void find_launch(const IrNode *node, void *context) {
    Location *location = context;
    if (node->kind == IR_LAUNCH && !location->file)
        *location = node->location;
}

Location first_kernel_location(IrUnit *unit) {
    Location launch = {0}, definition = {0};
    EACH(function, &unit->functions) {
        if ((*function)->is_kernel && !definition.file)
            definition = (*function)->location;
        if ((*function)->on_host && !launch.file && ir_body(unit, *function))
            ir_walk(ir_body(unit, *function), find_launch, &launch);
    }
    return launch.file ? launch : definition;
}

bool is_cuda_work(const Engine *engine, const IrFunction *function) {
    return function->is_library && type_is_status(function->return_type) &&
           !api_has(engine, function, VERB_LAST_ERROR) &&
           !name_matches(function->name, "*GetVersion *GetError* nvrtc* nvJitLink*");
}
