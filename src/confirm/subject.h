// Runs one built program, plainly or under compute-sanitizer, and notes what it does.
#pragma once

#include "confirm/build.h"
#include "confirm/trace.h"

// One program on its way through the runs.
typedef struct {
    Arena *arena;
    const ConfirmOptions *options;
    Recipe recipe;
    Executable executable;
    Behaviour behaviour;
    int variants; // how many other builds of it there have been
} Subject;

typedef struct {
    Outcome outcome;
    Trace trace;
} TracedRun;

// Runs it with the probe, which the variables of `environment` direct (probe/trace.h).
TracedRun subject_run(Subject *subject, Strings environment);

// These two also add what they see to its behaviour.
TracedRun subject_observe(Subject *subject, Strings environment);
void subject_sanitize(Subject *subject, const char *tool, const char *symptoms,
                      Strings environment);

// What it printed, without the temporary paths that differ between two builds.
const char *subject_output(const Subject *subject, const Outcome *outcome);

// "the launch", or the function's name.
const char *name_of_call(const TraceEvent *event);
