// Whether anything in the program writes the memory that a member or a global points to.
#pragma once

#include "engine/view.h"

// True only if all the code that could use the holder is in view, and it only reads or updates that
// memory. `holder` is as mention_holder gives it.
bool holder_is_never_written(const Engine *engine, const IrNode *holder);
