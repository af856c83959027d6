// Turns a program into an executable with line information and the probes linked in.
#pragma once

#include "confirm/machine.h"
#include "confirm/observation.h"

typedef struct {
    const Machine *machine;
    const Program *program;
    const char *stem;  // each file that it makes has this path and a suffix
    bool pinned;       // pinned memory stands in for managed memory
    bool compile_only; // nothing is linked
} Recipe;

typedef struct {
    const char *path;
    bool probed; // the probes are linked in; otherwise trace.so must be preloaded
    bool pinned; // it asks for managed memory, and gets pinned memory
    bool reads_clock;
} Executable;

// If it must not or cannot run, `behaviour` says why, with any compile errors as observations.
Executable build_program(Arena *arena, const Recipe *recipe, Behaviour *behaviour);

// Where a program with changes is copied to; see shadow.h.
const char *build_copy_root(Arena *arena, const Recipe *recipe);
