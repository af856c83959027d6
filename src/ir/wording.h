// Tells from the text of C or C++ which of it another build would read differently, which whoever
// edits it must know and the IR does not show.
#pragma once

#include "base/scan.h"
#include "ir/ir.h"

typedef struct Directives Directives;

// `inactive` is the text that this build leaves out and another might not.
Directives *wording_index(Arena *arena, IrSources sources, Locations inactive);
IrWording wording_read(const Directives *directives, Location span); // in one of those sources

bool wording_ends_line(Token token);
bool wording_ends_statement(Token token);
