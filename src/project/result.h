// What checking one file gave, and its form as bytes, in which a worker hands it back.
#pragma once

#include "base/finding.h"
#include "base/text.h"
#include "link/linker.h"

// What checking took, in seconds of processor time; all zero for a result from the cache.
typedef struct {
    double precompiling, parsing, analysis;
} Cost;

// Paths in `sources`, the findings and the coverage are resolved, so equal files have equal text.
// Every place but an edit's has a file.
typedef struct {
    FileStatus status;
    const char *reason;         // unless analyzed
    const char *missing_header; // if that is the reason
    Findings findings;
    Coverage coverage;
    Stamps sources; // the file itself, then the user's headers
    const char *ir; // for --dump-ir
    Bytes object;   // from compiling a linked job, which gives no findings
    Needs needs;    // from checking an object
    Cost cost;
    Strings absent; // for an editor: the paths where a new file would change it
    Strings inputs; // every path that it depends on; known only in the worker
} Result;

Builder result_encode(Arena *arena, const Result *result);

// False if the bytes are cut short or are something else.
bool result_decode(Arena *arena, Bytes bytes, Result *result);
