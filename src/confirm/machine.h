// What every trial shares: the tools, the GPU, and a temporary folder with the probes built in it.
#pragma once

#include "base/process.h"
#include "confirm/options.h"

typedef struct {
    const char *folder;
    const char *nvcc, *sanitizer;
    const char *architecture; // "sm_90"
    bool pageable;            // the GPU can reach ordinary host memory, by HMM or ATS
    const char *gpu, *driver, *toolkit, *sanitizer_version; // NULL where not known
} Machine;

// Returns what is missing, or NULL. Compiling twins needs only nvcc.
const char *machine_open(Arena *arena, const ConfirmOptions *options, Machine *machine);
void machine_close(const ConfirmOptions *options, const Machine *machine);

// One line, such as "NVIDIA H100, driver 580.1, CUDA 13.0.88, compute-sanitizer 2025.3".
const char *machine_describe(Arena *arena, const Machine *machine);

// Runs a build tool. Its own temporary files go in the machine's folder, and go with it.
Outcome machine_run_tool(Arena *arena, const Machine *machine, Strings arguments);
Outcome machine_run_tool_in(Arena *arena, const Machine *machine, Strings arguments,
                            const char *folder);

// A file in the folder. The probes are there: trace.o, trace.so, vary.o, pinned.o and two sources.
const char *machine_path(Arena *arena, const Machine *machine, const char *name);
