// Precompiles the user's own headers that a file begins with, in layers above its system headers.
// Files that begin alike share them.
#pragma once

#include "cuda/parse/plan.h"

// A zeroed prefix holds nothing.
typedef struct {
    const Layer *top;
    Strings headers;        // the user's, each among the parser's sources
    Digest text;            // of those, as they were precompiled
    Strings indices;        // one for each layer: see declarations.h
    Outline steps;          // what the preprocessor did in them, and between them
    unsigned offset;        // in the job's file, of the last #include that it serves
    bool has_system_header; // among its own #includes; the file reads it again if it has no guard
} Prefix;

// Adds what the layers depend on to the parser's `inputs`.
Prefix prefix_make(const LayerMaker *maker, const Plan *plan, const Outline *guess);

// False once a repair has changed one of its headers.
bool prefix_is_current(Parser *parser, const Prefix *prefix);
