// Data races: two threads that can meet at one address, one of them writing, with no barrier
// between them. The search runs once for a launch, and each race rule reports the races of its own
// kind.
#pragma once

#include "analysis/threads/sample.h"

typedef enum {
    RACE_SHARED,
    RACE_GLOBAL,
    RACE_LOCKSTEP,     // only between the lanes of one warp
    RACE_SCATTER,      // an update at an index that is loaded from memory
    RACE_ATOMIC_SCOPE, // between atomics that do not reach beyond their blocks
} RaceKind;

typedef struct {
    RaceKind kind;
    const Access *accesses[2]; // in program order; they may be the same
    Thread threads[2];
    int64_t offset;       // of a byte that both touch
    bool has_offset;      // false if that rests on opaque values
    Valuation values;     // of the first thread's symbols
    Valuation divisors;   // the values that the example gives to unknowns
    const char *evidence; // for RACE_SCATTER: why indices are likely to repeat, as a clause
    Scope scope;          // the narrowest that holds both threads
    bool is_lost_update;  // both read, change and write the same cell
    enum {
        LACKS_BARRIER,
        LACKS_WAIT,                  // the first is an asynchronous copy that is still in flight
        LACKS_BARRIER_AFTER_WAIT,    // only the thread that made that copy knows it to be complete
        LACKS_BARRIER_BEFORE_SIGNAL, // the second is an atomic that announces the first
        LACKS_FENCE_BEFORE_SIGNAL,   // the same, in a kernel with no fence
        LACKS_END_OF_SUM,            // the second reads a cell that others still add to
    } lack;
    bool is_certain; // it rests on no sample, no data, and no guess at what was meant
} Race;

typedef VECTOR(Race) Races;

const Races *kernel_races(const Engine *engine, const Launch *launch);
