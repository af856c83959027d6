// What the rules that report the faults of a script share.
#pragma once

#include "analysis/play/faults.h"
#include "rules/support/witness.h"

// The words for one fault.
typedef struct {
    Check *check;
    const Launch *launch;
    const Fault *fault;
    const char *threads[2];
    const char *place; // "tile[3]", or "'tile'" if its elements cannot be told
} Telling;

// Calls `tell` for each fault of a launch.
void tell_faults(Check *check, const Launch *launch, void (*tell)(const Telling *telling));

// Starts the finding, at the second step. It is a warning if it rests on a sample, which it names.
Finding *report_fault(const Telling *telling, const char *message);

// A note at a step, which may be NULL, and at the calls that lead there.
void note_step(const Telling *telling, Finding *finding, const Step *step, const char *text);

// "writes", "begins a bulk copy from", "arrives at".
const char *describe_step(const Step *step);
