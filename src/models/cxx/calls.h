// Models of C++ libraries: containers, smart pointers, algorithms and mathematics.
#pragma once

#include "engine/model.h"

// Performs a call of a library function, if it has a model.
bool library_call(Engine *engine, Call *call);

// For a library call or kernel whose model does not run them: runs the user's function objects for
// the device that it is given, with unknown arguments, and records a gap.
void library_runs_functors(Engine *engine, const Call *call);
