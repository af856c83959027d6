// A front end that reads objects. It gives the unit of one file, in which a call of what another
// file of the program defines leads to that file's IR. Only what is asked for is read.
#pragma once

#include "link/trace.h"

// What a check has needed of the program.
typedef struct {
    Questions questions;
    Strings lacking;     // the parts that lack a body; see IrUnit.lacks_body
    const char *changed; // a source that no longer holds the text that was compiled, or NULL
} Needs;

// The tracer is shown all that is read.
IrUnit *linker_open(Arena *arena, const Program *program, const ProgramPart *root, Tracer *tracer);
Needs linker_needs(IrUnit *unit); // so far
