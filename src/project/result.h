// What checking one file gave, and its form as bytes, in which a worker hands it back.
#pragma once

#include "base/finding.h"
#include "base/text.h"
#include "link/linker.h"

// What checking took, in seconds of processor time; all zero for a result from the cache.
typedef struct {
    double precompiling, parsing, analysis;
    bool has_stood; // an edit changed nothing that the last analysis read, so it was not repeated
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
    Trace trace;    // the same; only the cache keeps it
    Cost cost;
    Strings absent; // for an editor: the paths where a new file would change it
    Strings inputs; // every path that it depends on; known only in the worker
} Result;

// `whole` is the place, already visited, of what this one is a part of; or NULL.
typedef void PlaceVisitor(Location *place, const Location *whole, void *context);
void result_visit_places(Result *result, PlaceVisitor *visit, void *context);

Builder result_encode(Arena *arena, const Result *result);

// False if the bytes are cut short or are something else.
bool result_decode(Arena *arena, Bytes bytes, Result *result);
