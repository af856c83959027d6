// Reserved addresses are used while no memory is mapped there with leave to access it.
#include "rules/support/host.h"

#include "models/table/mappings.h"

static void on_access(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    const ClosedRange *closed = mappings_closed(engine);
    // Captured work runs later, when memory may have been mapped.
    if (!closed || streams_capture(engine) || access->target.region != closed->region ||
        !access->is_only_target)
        return;
    Finding *finding = report_from(
        check, CAUSE(LIFE, closed->region), access->site.location, "%s %s %s %s",
        describe_actor(engine, access), describe_access(access->kind),
        describe_memory(engine, access->node, closed->region),
        closed->is_new ? "before any device has been given access to it" : "after it was unmapped");
    add_note(check, finding, closed->site.location,
             closed->is_new ? "only its addresses are reserved here" : "it is unmapped here");
    if (access->launch)
        add_note(check, finding, access->launch->site.location, "the kernel is launched here");
    note_callers(check, finding, access->launch ? access->launch->site : access->site);
    add_help(check, finding, "first call cuMemMap, and then cuMemSetAccess");
    explain(check, finding, CAUSE(LIFE, closed->region));
}

const Rule rule_unmapped_memory = {.on_access = on_access};
