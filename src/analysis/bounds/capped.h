// Grids that have a cap, under a kernel that does not loop.
#pragma once

#include "analysis/bounds/limits.h"
#include "analysis/bounds/shortfall.h"

// Whether the grid of `found->launch` grows with a limit's bound, and then stops short of it.
bool stops_growing(const Engine *engine, const Limit *limit, Shortfall *found);
