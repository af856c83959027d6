// Device code, or a library working on the device, follows a pointer to pageable host memory.
#include "rules/memory-space/spaces.h"

#include "analysis/members/mentions.h"
#include "base/text.h"
#include "models/torch/tensors.h"

enum {
    PAGEABLE_ACCESS_ATTRIBUTE = 88 // cudaDevAttrPageableMemoryAccess
};

typedef struct {
    Term answer; // to the program's last question of whether kernels may use pageable memory
} Support;

static const char fortran_help[] = "give it the 'device' or the 'managed' attribute; for an "
                                   "allocatable, -gpu=mem:managed does the latter";

static const char *help_for(const Access *access) {
    const Region *region = access->target.region;
    bool is_object = region->element && region->element->kind == TYPE_RECORD;
    if (region_is_tensor(region))
        return "make the tensor with another's 'options()', or move it with 'to'; PyTorch's "
               "default device is the CPU";
    if (region->kind == REGION_UNKNOWN && !region->allocator)
        return "pass the device side of that copy instead";
    if (region->kind == REGION_VARIABLE && is_object)
        return "pass or capture the object by value, or make it in managed memory; a class's "
               "'operator new' only covers objects that are made with 'new'";
    if (region_is_inferred(region) || (region->kind == REGION_ALLOCATION && !region->is_owned))
        return "allocate it with cudaMallocManaged, or copy it to memory from cudaMalloc";
    return "copy the data to memory from cudaMalloc, or keep it in managed memory";
}

static Finding *report_argument(Check *check, const Launch *launch, size_t index,
                                const Region *region) {
    const IrNode *node = launch->argument_nodes[index];
    return report_from(check, CAUSE(SPACE, region), node->location,
                       "kernel '%s' is given %s, which points to host memory", launch->kernel->name,
                       describe_node(check->engine, node, "an argument"));
}

static bool is_supported(const Check *check) {
    Term answer = ((const Support *)check->state)->answer;
    return check->engine->options->hmm ||
           (answer &&
            state_decide(check->engine, term_truth(check->engine->terms, answer)) == ALWAYS);
}

// Memory that is older than the entry point may have been registered by another function. What a
// member holds is known to be host memory only if it was not.
static bool may_be_registered(const Engine *engine, const Region *region) {
    return region->is_preset && region->kind != REGION_LITERAL && !engine->entry->is_main &&
           !region_is_inferred(region) && mentions_find(engine, MENTION_PINS, "").count;
}

// The capture of `this` that brought a pointer to the device, or NULL.
static const IrNode *this_capture(Value pointer) {
    for (const Origin *origin = pointer.origin; origin; origin = origin->operands[0].origin)
        if (ir_is_capture(origin->node) &&
            text_equal(origin->node->operands.items[1]->field->name, "this"))
            return origin->node;
    return NULL;
}

// The class of an object that comes from unseen code and that device code reaches through `this`.
static IrType *class_of_this(const Engine *engine, const Access *access) {
    const Region *region = access->target.region;
    const IrNode *capture = this_capture(access->pointer);
    const IrVariable *self = engine->entry->self;
    if (capture)
        return capture->operands.items[1]->field->type->element;
    return self && !engine->entry->is_kernel && !engine->entry->owner->is_closure &&
                   text_equal(region->name, self->name)
               ? self->type->element
               : NULL;
}

// An object is in ordinary host memory unless some code takes care to put it elsewhere.
static void check_this(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    const Region *region = access->target.region;
    IrType *type = class_of_this(engine, access);
    if (!type || type->kind != TYPE_RECORD || type->is_library || !access_is_certain(access) ||
        is_supported(check) || may_be_registered(engine, region) ||
        mention_is_placed(engine, type) || !heuristic(engine, "object-is-on-host"))
        return;
    Finding *finding = report_from(check, CAUSE(SPACE, region), access->site.location,
                                   "device code %s through 'this', and no code in view puts a '%s' "
                                   "where the device can reach it",
                                   describe_access(access->kind), type->spelling);
    finding->severity = SEVERITY_WARNING;
    explain(check, finding, CAUSE(SPACE, region));
    note_journey(check, finding, access->pointer);
    note_callers(check, finding, access->site);
    add_help(check, finding,
             "copy the members that it needs to local variables, or capture '*this'");
}

// A framework's model presumes that a captured `this` is on the host, without reading the program.
static bool may_be_placed(const Engine *engine, const Region *region) {
    return region->kind == REGION_UNKNOWN && region->presumption && region->element &&
           region->element->kind == TYPE_RECORD && mention_is_placed(engine, region->element);
}

static void note_answer(Check *check, Term address) {
    const Engine *engine = check->engine;
    ((Support *)check->state)->answer = memory_peek(engine, address, engine->unit->int_type).term;
}

static void on_return(Check *check, const Call *call) {
    if (call->count == 3 && term_is(call->arguments[1].term, PAGEABLE_ACCESS_ATTRIBUTE) &&
        text_among(call->function->name, "cudaDeviceGetAttribute cuDeviceGetAttribute"))
        note_answer(check, call->arguments[0].term);
}

static void on_access(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    const Region *region = access->target.region;
    if (access->side == SIDE_HOST && access->node && access->node->kind == IR_FIELD &&
        text_equal(access->node->field->name, "pageableMemoryAccess"))
        note_answer(check, access->pointer.term);
    if (access->launch && region && region->kind == REGION_UNKNOWN && !region->space)
        check_this(check, access);
    if (access->side != SIDE_DEVICE || !region ||
        !(is_certainly_in(engine, access, space_is_pageable) ||
          (access->launch && is_first_use(engine, access) && space_is_pageable(region->space))) ||
        region->is_virtual_table || is_supported(check))
        return;
    // A host constant that device code names is compiled into it.
    if (region->space == SPACE_STATIC && region->variable && !named_on_host(access->pointer) &&
        engine->unit->language->has_shadows)
        return;
    if (may_be_registered(engine, region) || may_be_placed(engine, region))
        return;

    const Launch *launch = access->launch;
    const char *verb = describe_access(access->kind);
    size_t index = launch ? argument_into(engine, launch, region) : 0;
    Finding *finding;
    if (launch && launch->kernel && !launch->kernel->loops && launch->argument_nodes &&
        index < launch->count) {
        finding = report_argument(check, launch, index, region);
        add_note(check, finding, access->site.location, "device code %s it here", verb);
    } else if (launch) {
        finding = report_from(check, CAUSE(SPACE, region), access->site.location,
                              "device code %s through a pointer to host memory", verb);
    } else {
        finding = report_from(check, CAUSE(SPACE, region), access->site.location,
                              "%s %s on the device, and is given a pointer to host memory",
                              describe_actor(engine, access), verb);
    }
    explain_access(check, finding, access);
    // Unseen code that was given the pointer may have registered it.
    if (region->is_exposed || !is_certainly_in(engine, access, space_is_pageable))
        finding->severity = SEVERITY_WARNING;
    add_help(check, finding, "%s", by_language(engine, help_for(access), fortran_help));
    // A flag that was not seen may make all that Fortran allocates managed.
    if (engine->unit->language->has_allocatables && region->space == SPACE_HEAP &&
        !engine->unit->job->build.complete)
        finding->severity = SEVERITY_WARNING;
}

// A kernel from another file very likely uses the pointers that it is given.
static void on_launch(Check *check, const Launch *launch) {
    const Engine *engine = check->engine;
    if (!launch->kernel || !launch->argument_nodes || is_supported(check) ||
        ir_body(engine->unit, launch->kernel) ||
        !heuristic(engine, "unseen-kernel-uses-its-pointers"))
        return;
    const IrVariables *parameters = &launch->kernel->parameters;
    for (size_t index = 0; index < launch->count && index < parameters->count; index++) {
        const Region *region = pointer_region(engine, launch->arguments[index].term, NULL);
        if (parameters->items[index]->by_value || !region || !space_is_pageable(region->space))
            continue;
        Finding *finding = report_argument(check, launch, index, region);
        finding->severity = SEVERITY_WARNING;
        explain(check, finding, CAUSE(SPACE, region));
        note_region(check, finding, region);
        add_help(check, finding, "%s",
                 by_language(engine, "copy the data to memory from cudaMalloc, and pass that",
                             fortran_help));
    }
}

const Rule rule_host_pointer_on_device = {.state_size = sizeof(Support),
                                          .on_return = on_return,
                                          .on_access = on_access,
                                          .on_launch = on_launch};
