// A launch's dynamic shared memory grows with an input, and nothing holds it to the kernel's limit.
#include "rules/launch/shared_bytes.h"
#include "rules/scale/launch.h"

static void on_kernel(Check *check, const Launch *launch) {
    const Engine *engine = check->engine;
    if (!is_configured_here(launch) || !launch->run || *(bool *)check->state ||
        !(launch->shared_bytes.term->depends & DEPENDS_OPAQUE) ||
        !may_attempt(check, launch->site.location))
        return;
    LaunchLimit limit = {launch->shared_bytes,
                         DEFAULT_SHARED_BYTES - static_shared_bytes(engine, launch),
                         "bytes of dynamic shared memory", true};
    Threshold threshold;
    const char *message = find_launch_limit(engine, launch, limit, &threshold);
    if (!message)
        return;
    Finding *finding = report_limit(check, &threshold, launch->site, message);
    note_callers(check, finding, launch->site);
    add_help(check, finding, "work on tiles of a fixed size, or check the size");
}

// Code that raises a kernel's limit has met it, and is told by that call when it asks too much.
static void on_call(Check *check, const Call *call) {
    *(bool *)check->state |= grants_shared_memory(check->engine, call);
}

const Rule rule_shared_memory_limit = {.state_size = sizeof(bool),
                                       .on_call = on_call,
                                       .on_return = remember_result,
                                       .on_access = remember_load,
                                       .on_kernel = on_kernel};
