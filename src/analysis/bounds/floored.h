// Grids that have a block for each whole tile of a count, and none for the rest.
#pragma once

#include "analysis/bounds/shortfall.h"

// Finds an extent `n / tile` under a kernel that expects its last tile to be part full.
bool find_floored_axis(const Engine *engine, const Launch *launch, Shortfall *found);
