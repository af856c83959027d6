// Reads the log of the probe (probe/trace.h), with its addresses turned into lines by addr2line.
#pragma once

#include "confirm/trial.h"

typedef struct {
    const char *kind; // "call", "injected", "signal" or "downloads"
    const char *name;
    int status;
    const char *status_name; // or NULL
    Places stack;
    Strings addresses; // of each place in the stack
} TraceEvent;

typedef VECTOR(TraceEvent) Trace;

// A missing log is an empty trace.
Trace trace_read(Arena *arena, const char *log, const char *executable);
