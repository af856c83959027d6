// What the steps of parsing one job share.
#pragma once

#include "base/job.h"
#include "base/map.h"
#include "base/text.h"
#include "cache/inputs.h"
#include "cuda/parse/prelude.h"

typedef enum {
    PASS_HOST,
    PASS_DEVICE,
} Pass;

typedef struct {
    Arena *arena;
    const Job *job;
    int toolkit_version; // 13000 for CUDA 13.0
    CXIndex index;
    Strings user_folders;   // -I, less any that are system folders too
    Strings system_folders; // -isystem, then the toolkit's
    VirtualFiles built_in;  // the prelude and its kin
    VirtualFiles own;       // the user's files that have been read, as clang is to see them
    Map sources;            // path -> Source
    Strings inputs;         // see IrUnit.system_inputs
    Inputs checker;         // of the layers' inputs, for both passes
    Builder insertions;     // the text of INSERTIONS_PATH
    size_t insertion_count; // its macros
    const char *refusal;    // why libclang must not be given the file, or NULL
    bool hollows;           // the parse at hand leaves out the kernels of the job's file: hollow.h
    double precompile_seconds;
} Parser;
