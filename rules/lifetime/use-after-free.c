// Memory is touched after it was released, or after its variable went out of scope.
#include "rules/support/host.h"

#include "models/streams/handles.h"
#include "models/torch/tensors.h"

static void on_access(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    const Region *region = access->target.region;
    Site end = {0};
    if (!region || region->kind == REGION_HANDLE || !access->is_only_target ||
        (access->side == SIDE_HOST && !region_is_cuda(region) && !region_is_tensor(region)) ||
        term_is(access->bytes.term, 0) || !region_has_ended(engine, region, access->guard, &end))
        return;

    bool is_variable = region->kind == REGION_VARIABLE;
    Finding *finding =
        report_from(check, CAUSE(LIFE, region), access->site.location, "%s %s %s after %s",
                    describe_actor(engine, access), describe_access(access->kind),
                    describe_memory(engine, access->node, region),
                    is_variable ? "its scope has ended" : "it was released");
    if (region->space == SPACE_LOCAL || region->space == SPACE_SHARED)
        add_help(check, finding,
                 "local and shared variables do not outlive their kernel: keep the data in global "
                 "memory");
    else if (is_variable || region->is_owned)
        add_help(check, finding,
                 "keep the object that owns this memory alive for as long as the pointer is used");
    else if (engine->unit->language->has_allocatables)
        add_help(check, finding,
                 "deallocate it after its last use; a local allocatable ends with its scope");
    else
        add_help(check, finding,
                 "release it after its last use; a class that releases it in its destructor must "
                 "not be copied, not even as a kernel's argument");
    if (!is_variable) {
        add_note(check, finding, end.location, "it is released here");
        note_callers(check, finding, end);
    }
    const Storage *storage = tensor_storage(engine, region);
    if (storage && storage->may_be_original) {
        finding->severity = SEVERITY_WARNING;
        add_note(check, finding, region->site.location,
                 "'%s' returns a copy unless the tensor is as wanted already", region->allocator);
    }
    explain_end(check, finding, ASPECT_LIFE, region, end);
    note_region(check, finding, region);
    note_journey(check, finding, access->pointer);
    note_callers(check, finding, access->site);
}

// A kernel that is given a texture reads the memory that the texture was made over.
static void on_launch(Check *check, const Launch *launch) {
    for (size_t index = 0; index < launch->count; index++) {
        Term argument = launch->arguments[index].term;
        if (!argument || !(argument->depends & DEPENDS_ADDRESS))
            continue;
        Access read = {.kind = ACCESS_READ,
                       .site = launch->site,
                       .pointer = handle_memory(check->engine, argument),
                       .is_only_target = true,
                       .guard = check->engine->state.guard,
                       .launch = launch};
        read.target.region = pointer_region(check->engine, read.pointer.term, NULL);
        on_access(check, &read);
    }
}

const Rule rule_use_after_free = {.on_access = on_access, .on_launch = on_launch};
