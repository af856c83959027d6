// Shared memory is used while the block that owns it has not started, or has exited.
#include "rules/support/fault_report.h"

#include <inttypes.h>

static void tell(const Telling *telling) {
    static const struct {
        const char *state, *help;
    } WORDS[] = {
        [FAULT_NO_SUCH_BLOCK] = {"is not in the cluster",
                                 "launch the kernel with the cluster size that it is written for"},
        [FAULT_BEFORE_START] = {"may not have started",
                                "synchronise the cluster before the first use of another block's "
                                "shared memory"},
        [FAULT_AFTER_EXIT] = {"may have exited",
                              "synchronise the cluster after the last use of another block's "
                              "shared memory"},
        [FAULT_EXIT_IN_FLIGHT] = {"may exit before the copy has read it",
                                  "commit the copy and wait for its group before the kernel ends"},
    };
    const Fault *fault = telling->fault;
    if (fault->kind < FAULT_NO_SUCH_BLOCK)
        return;
    Arena *arena = telling->check->engine->arena;
    const char *block = fault->kind == FAULT_EXIT_IN_FLIGHT
                            ? "its block"
                            : arena_format(arena, "the block of rank %" PRId64, fault->block);
    Finding *finding =
        report_fault(telling, arena_format(arena, "%s %s %s in %s, which %s", telling->threads[1],
                                           describe_step(fault->steps[1]), telling->place, block,
                                           WORDS[fault->kind].state));
    // No result rests on a last arrival, and the hardware may hold a block until its copies are
    // done.
    if (fault->steps[1]->kind != STEP_ACCESS || fault->kind == FAULT_EXIT_IN_FLIGHT)
        finding->severity =
            fault->kind == FAULT_NO_SUCH_BLOCK ? finding->severity : SEVERITY_WARNING;
    if (fault->kind == FAULT_AFTER_EXIT)
        note_step(telling, finding, fault->wait, "its last wait is here");
    add_help(telling->check, finding, "%s", WORDS[fault->kind].help);
}

static void on_kernel(Check *check, const Launch *launch) {
    tell_faults(check, launch, tell);
}

const Rule rule_block_not_running = {.on_kernel = on_kernel};
