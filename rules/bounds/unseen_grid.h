// Grids that a function with no body makes from a count, as in `<<<grid_for(n), 256>>>`. Nothing is
// known of such a grid, until a kernel that is launched with one tests its index against the count.
#pragma once

#include "rules/support/rule.h"

// One such function, with one size of block. It lasts for the unit.
typedef struct {
    const char *name;     // NULL for the expression `count / threads + 1`
    Location expected_at; // the first such test; none so far if there is no file
} GridMaker;

// The hook for a call's return.
void remember_grid(Check *check, const Call *call);

// The maker of a launch's grid, or NULL. `supposed` is then the launch as it is if that rounds up.
const GridMaker *suppose_rounded_grid(const Engine *engine, const Launch *launch, Launch *supposed);
