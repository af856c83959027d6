// One compiler's view of a job's file, the host's or the device's.
#pragma once

#include "cuda/parse/diagnostics.h"

typedef struct {
    CXTranslationUnit parsed; // NULL if libclang failed
    Verdict verdict;
    Strings headers; // the user's; each is among the parser's sources
    Strings indices; // of the layers that hold some of them: see declarations.h
    bool is_hollow;  // see hollow.h; such a parse is of no use if it has errors
} Parse;

// Parses the job's file, which must have been read already, from precompiled headers where the
// cache allows. Adds the system headers that it depends on to the parser's `inputs`. With
// `may_hollow`, the parse is hollow if one for the device seems due.
Parse pass_run(Parser *parser, Pass pass, bool may_hollow);
