// A trial is one program put to the test: what cudalint predicts of it, its fixed twin if it has
// one, and in the end the verdicts. input.c makes trials, execute.c carries them out, verdict.c
// judges what was seen, and report.c and evidence.c write the results.
#pragma once

#include "base/vector.h"
#include "report/source_text.h"

#include <stdbool.h>

typedef struct {
    const char *file;
    int line;
} Place;

typedef VECTOR(Place) Places;

// Text to put in place of a span, in a temporary copy of a file.
typedef struct {
    const char *file; // absolute
    Span span;
    const char *text;
} Change;

typedef VECTOR(Change) Changes;

typedef enum {
    VERDICT_NOT_RUN,
    VERDICT_CONFIRMED,
    VERDICT_NOT_REPRODUCED, // no refutation: races hide
    VERDICT_COMPILED,       // this and the rest are for twins
    VERDICT_CLEAN,
    VERDICT_UNCLEAN,
} Verdict;

typedef struct {
    Verdict verdict;
    const char *detail; // the evidence or the reason
} Result;

typedef struct {
    const char *rule;
    const char *symptoms; // any one of these words confirms it
    Places places;        // the finding's, then its notes'
    Result result;
    Changes sides; // the spans of the first two places, with no text; a fixture gives none
    Changes edits; // of the finding's fix
} Prediction;

typedef VECTOR(Prediction) Predictions;

typedef struct {
    const char *name;
    Strings sources;     // absolute; objects and libraries too
    Strings spare;       // sources that are linked only if they compile and the others need them
    Changes changes;     // it is built from a copy with these
    Strings flags, link; // for the compiler, and for its linking alone
    const char *binary;  // built already, in place of the sources
    bool fortran;
    const char *not_run; // why it must only be compiled, or NULL
} Program;

typedef struct {
    const char *name;
    const char *hash; // of a fixture's files; NULL for a user's program
    Program *buggy;   // NULL for a look-alike, which is a twin of nothing
    Program *twin;    // or NULL
    Predictions predictions;
    const char *symptoms; // of all its predictions; both programs are searched for these
    Result twin_result;
    bool pinned; // pinned memory stood in for managed memory
    bool broken; // a compiler or a tool failed, so the run cannot pass
} Trial;

typedef VECTOR(Trial) Trials;

// Gives the prediction its rule's symptoms. Returns what is wrong with it, or NULL.
const char *trial_predict(Arena *arena, Trial *trial, Prediction prediction);
