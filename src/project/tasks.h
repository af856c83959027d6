// The two kinds of work that the pool does, each through the cache.
#pragma once

#include "project/plan.h"

// Parses each target, and then checks it or, if its job is linked, compiles it to an object.
void tasks_read(Plan *plan, const Targets *targets);

// Checks each target's part of a program. The results hold only what check_part gives.
void tasks_check_parts(Plan *plan, const Program *program, const Targets *targets, size_t round);
