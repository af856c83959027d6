// The order of a kernel's read and the stores of all its threads to the same buffer.
#pragma once

#include "engine/view.h"

// Whether some thread may store to the region before `read` happens. One that comes later in the
// code cannot, except in an earlier iteration or by a signal between threads.
bool may_be_stored_first(const Engine *engine, const KernelRun *run, const Access *read);
