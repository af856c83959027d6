// How many elements a kernel's threads get to in a sample. INT64_MAX stands for a loop or an
// unknown.
#pragma once

#include "analysis/bounds/limits.h"
#include "analysis/threads/sample.h"

// How far the indices of one dimension get, counting in their own steps.
int64_t reach_of(Sample *sample, const Limit *dimension);

// A block may step over more elements than its threads compare, when each thread takes several.
int64_t reach_of_blocks(Sample *sample, const Limit *limit);
