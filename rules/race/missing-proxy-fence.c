// A bulk copy or a matrix product uses shared memory whose plain writes no proxy fence has
// published.
#include "rules/support/fault_report.h"

static void tell(const Telling *telling) {
    const Fault *fault = telling->fault;
    if (fault->kind != FAULT_UNFENCED)
        return;
    Arena *arena = telling->check->engine->arena;
    Finding *finding = report_fault(
        telling, arena_format(arena, "%s %s %s, which %s has written, %s", telling->threads[1],
                              describe_step(fault->steps[1]), telling->place, telling->threads[0],
                              fault->other ? "and the writer's proxy fence may come later"
                                           : "with no proxy fence between"));
    // Another thread's fence may do, and a copy that has been waited for is in memory by then.
    if (fault->other || fault->steps[0]->queue)
        finding->severity = SEVERITY_WARNING;
    note_step(telling, finding, fault->steps[0], "it is written here");
    note_step(telling, finding, fault->other, "the writer's fence is here");
    add_help(telling->check, finding,
             "let each writer run fence.proxy.async after its writes, and before the barrier");
}

static void on_kernel(Check *check, const Launch *launch) {
    tell_faults(check, launch, tell);
}

const Rule rule_missing_proxy_fence = {.on_kernel = on_kernel};
