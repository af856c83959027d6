// What linking a program needs, given the names of the functions that it calls.
#pragma once

#include "base/vector.h"

#include <stdbool.h>

// Returns the C source of the wrappers (probe/trace.h), and adds the flags for them to `link`.
const char *wrappers_write(Arena *arena, const Strings *calls, bool pinned, Strings *link);

// Adds each of NVIDIA's libraries that the calls need, unless `link` names it already.
void wrappers_add_libraries(Arena *arena, const Strings *calls, Strings *link);
