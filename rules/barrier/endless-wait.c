// A thread waits at an mbarrier, a named barrier or the cluster's, and nothing can let it go on.
#include "base/text.h"
#include "rules/support/fault_report.h"

#include <inttypes.h>

static bool is_about_bytes(const Phase *phase) {
    return phase->arrived >= phase->expected && !bytes_agree(phase);
}

static const char *message_of(const Telling *telling) {
    Arena *arena = telling->check->engine->arena;
    const Phase *phase = &telling->fault->phase;
    if (is_about_bytes(phase))
        return arena_format(arena,
                            "%s waits at %s, which expects %" PRId64
                            " bytes, but its copies bring %s%" PRId64,
                            telling->threads[1], telling->place, phase->expected_bytes,
                            phase->has_unsized_copy ? "more than " : "", phase->copied_bytes);
    return arena_format(arena,
                        "%s waits for ever at %s, whose phase %" PRId64 " gets %" PRId64 " of %s",
                        telling->threads[1], telling->place, phase->number, phase->arrived,
                        text_counted(arena, (size_t)phase->expected, "arrival"));
}

static void tell_mixed_counts(const Telling *telling) {
    Finding *finding = report_fault(
        telling, arena_format(telling->check->engine->arena,
                              "%s and %s meet at this barrier with different counts of threads",
                              telling->threads[1], telling->threads[0]));
    note_step(telling, finding, telling->fault->steps[0], "the other count is given here");
    add_help(telling->check, finding,
             "give both the number of threads that arrive or wait there, or use two barriers");
}

static void tell(const Telling *telling) {
    const Fault *fault = telling->fault;
    if (fault->kind == FAULT_MIXED_COUNTS)
        tell_mixed_counts(telling);
    if (fault->kind != FAULT_ENDLESS_WAIT)
        return;
    const Phase *phase = &fault->phase;
    Finding *finding = report_fault(telling, message_of(telling));
    note_step(telling, finding, phase->expectation, "the bytes are announced here");
    note_step(telling, finding, phase->copy, "the last copy begins here");
    if (!is_about_bytes(phase)) {
        note_step(telling, finding, phase->init, "its count is set here");
        note_step(telling, finding, phase->arrival, "the last arrival is here");
        note_step(telling, finding, fault->other, "other threads wait here meanwhile");
    }
    add_help(telling->check, finding, "%s",
             is_about_bytes(phase) ? "announce exactly the bytes of all the copies of one phase"
             : phase->arrived || fault->steps[1]->kind != STEP_WAIT_PARITY
                 ? "make the count the number of arrivals in each phase, on every path"
                 : "check the parity, which starts at 0 and flips each time that this barrier "
                   "completes, and that each wait has its arrivals");
}

static void on_kernel(Check *check, const Launch *launch) {
    tell_faults(check, launch, tell);
}

const Rule rule_endless_wait = {.on_kernel = on_kernel};
