// Whether anything in the program writes or pins the memory that a member or a global points to.
#pragma once

#include "engine/view.h"

// True only if all the code that could use the holder is in view, and it only reads or updates that
// memory. `holder` is as mention_holder gives it.
bool holder_is_never_written(const Engine *engine, const IrNode *holder);

// False only if the code in view gives that memory to nothing that could register it with CUDA.
bool holder_may_be_pinned(const Engine *engine, const IrNode *holder);
