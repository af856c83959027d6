// Grids that have too few threads for a kernel that gives each element a thread.
#pragma once

#include "analysis/threads/sample.h"

typedef struct {
    const Launch *launch;
    Location guard; // none if the kernel has no guard
    Sample *sample;
    int64_t reached, wanted; // elements
    TermList quotients;      // of a grid that grows with the bound, but not enough
    bool is_capped;          // it stops growing
    bool is_of_row;          // it is the block that does, and the elements are those of a row
    bool is_repeated;        // for the caller: another launch may do the rest
} Shortfall;

bool find_shortfall(const Engine *engine, const Launch *launch, Shortfall *found);
