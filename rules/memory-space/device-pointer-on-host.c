// Host code, or a library working on the host, follows a pointer to device memory.
#include "rules/memory-space/spaces.h"

#include "base/text.h"
#include "rules/support/tensors.h"

// Thrust uploads a range of the vector's own type with one copy, and does not read it on the host.
static bool is_upload_by_vector(const Access *access) {
    const IrFunction *function = access->call ? access->call->function : NULL;
    const IrType *element = access->target.region->element;
    return function && function->owner && function->owner->template_arguments.count && element &&
           name_matches(function->name, "thrust::device_vector::@(device_vector|assign|insert)") &&
           ir_same_type(function->owner->template_arguments.items[0].type, element);
}

static void report_upload(Check *check, const Access *access) {
    Finding *finding = report(
        check, access->site.location,
        "Thrust uploads from this raw pointer as from host memory, and it points to device memory");
    finding->severity = SEVERITY_WARNING;
    note_region(check, finding, access->target.region);
    note_callers(check, finding, access->site);
    add_help(check, finding, "wrap the pointers in 'thrust::device_pointer_cast'");
}

static void on_access(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    const Region *region = access->target.region;
    check_both_sides(check, access);
    if (access->side != SIDE_HOST || !is_certainly_in(engine, access, space_is_device_only) ||
        region->kind == REGION_HANDLE)
        return;
    // Without its origin, a variable's address cannot be told from its shadow's.
    if (region->kind == REGION_VARIABLE && region->space != SPACE_LOCAL &&
        engine->unit->language->has_shadows &&
        (!access->pointer.origin || named_on_host(access->pointer)))
        return;
    if (is_upload_by_vector(access)) {
        report_upload(check, access);
        return;
    }

    Finding *finding = report_from(check, CAUSE(SPACE, region), access->site.location,
                                   "%s %s through a pointer to %s", describe_actor(engine, access),
                                   describe_access(access->kind), describe_space(region->space));
    explain_access(check, finding, access);
    add_help(
        check, finding, "%s",
        region_is_tensor(region) ? tensor_host_help
        : access->kind == ACCESS_READ
            ? "copy the data to the host first, or allocate it as managed memory"
            : "build the value on the host and copy it over, or allocate it as managed memory");
}

const Rule rule_device_pointer_on_host = {.on_access = on_access};
