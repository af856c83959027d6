// A thread uses an mbarrier that is not initialised, or whose initialisation it may not yet see.
#include "rules/support/fault_report.h"

static void tell(const Telling *telling) {
    const Fault *fault = telling->fault;
    if (fault->kind != FAULT_UNREADY)
        return;
    Arena *arena = telling->check->engine->arena;
    const char *barrier =
        arena_format(arena, "%s uses the barrier in %s", telling->threads[1], telling->place);
    Finding *finding = report_fault(
        telling, fault->steps[0] ? arena_format(arena, "%s, which %s may not yet have initialised",
                                                barrier, telling->threads[0])
                                 : arena_format(arena, "%s, which is not initialised", barrier));
    note_step(telling, finding, fault->steps[0], "it is initialised here");
    bool is_remote = false;
    for (int axis = 0; axis < 3 && fault->steps[0]; axis++)
        is_remote |= fault->threads[0].block[axis] != fault->threads[1].block[axis];
    add_help(telling->check, finding,
             "let one thread initialise it, and synchronise the %s before any other uses it",
             is_remote ? "cluster" : "block");
}

static void on_kernel(Check *check, const Launch *launch) {
    tell_faults(check, launch, tell);
}

const Rule rule_uninitialized_barrier = {.on_kernel = on_kernel};
