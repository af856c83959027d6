// What the user's configuration and options say about how to analyse.
#pragma once

#include "base/vector.h"

#include <stdbool.h>
#include <stdint.h>

// A user's description of one of their functions, in the language of the API table.
typedef struct {
    const char *name;
    const char *effects;
} UserModel;

// The most that the project supports of the input with this name.
typedef struct {
    const char *name;
    int64_t most;
} LargestSize;

// What the project supports. A limit beyond it is not reported. 0 stands for not stated.
typedef struct {
    int64_t memory_bytes, elements;
    VECTOR(LargestSize) sizes;
} Largest;

typedef struct {
    const bool *enabled; // by position in the catalog; NULL for the rules that are on by default
    int gpu;             // the compute capability that the user declared, or 0
    bool hmm;            // kernels may touch pageable host memory
    VECTOR(UserModel) models;
    Largest largest;
    const char *without_heuristic; // the name of one to switch off, or NULL
    bool
        needs_every_body; // the results are dropped if the unit lacks one, so the run may end there
} AnalysisOptions;
