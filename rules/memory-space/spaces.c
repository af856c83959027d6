// What the memory-space rules share.
#include "rules/memory-space/spaces.h"

const IrNode *named_on_host(Value pointer) {
    const Origin *origin = pointer.origin;
    while (origin && (origin->node->kind == IR_STORE || origin->node->kind == IR_COPY))
        origin = origin->operands[0].origin;
    return origin && origin->node->kind == IR_VARIABLE ? origin->node : NULL;
}

bool is_certainly_in(const Engine *engine, const Access *access, bool (*is_wrong)(Space)) {
    if (!access->target.region || !is_wrong(access->target.region->space) ||
        term_is(access->bytes.term, 0))
        return false;
    if (access_is_certain(access))
        return true;
    Targets targets;
    pointer_targets(engine, access->pointer.term, &targets);
    for (size_t index = 0; index < targets.count; index++)
        if (!targets.items[index].region || !is_wrong(targets.items[index].region->space))
            return false;
    return true;
}

void explain_access(Check *check, Finding *finding, const Access *access) {
    const Region *region = access->target.region;
    if ((region->kind == REGION_UNKNOWN && region->evidence.location.file) || region->presumption)
        finding->severity = SEVERITY_WARNING;
    explain_reached(check, finding, ASPECT_SPACE, region);
    explain_failed_copy(check, finding, region);
    if (region->presumption)
        add_note(check, finding, region->site.location, "%s", region->presumption);
    else
        note_region(check, finding, region);
    note_journey(check, finding, access->pointer);
    note_callers(check, finding, access->site);
    if (is_hidden_launch(access->launch))
        add_note(check, finding, access->launch->site.location, "this runs it on the device");
}
