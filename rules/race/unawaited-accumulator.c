// A thread reads the accumulator of a `wgmma` that it has not waited for.
#include "rules/support/fault_report.h"

static void tell(const Telling *telling) {
    const Fault *fault = telling->fault;
    if (fault->kind != FAULT_EARLY_RESULT)
        return;
    Finding *finding = report_fault(
        telling, arena_format(telling->check->engine->arena,
                              "%s reads an accumulator while its matrix product may still be in "
                              "flight",
                              telling->threads[1]));
    finding->severity = SEVERITY_WARNING;
    note_step(telling, finding, fault->steps[0], "the product begins here");
    note_step(telling, finding, fault->wait, "the thread's last wait is here");
    add_help(telling->check, finding,
             "run wgmma.commit_group after the product, and wgmma.wait_group for that group first");
}

static void on_kernel(Check *check, const Launch *launch) {
    tell_faults(check, launch, tell);
}

const Rule rule_unawaited_accumulator = {.on_kernel = on_kernel};
