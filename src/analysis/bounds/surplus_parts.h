// What the searches for surplus threads share.
#pragma once

#include "analysis/bounds/position.h"
#include "analysis/bounds/surplus.h"

// surplus.c

// A kernel that tests its index against the count somewhere knows of the surplus threads. What it
// lets them touch is then theirs: a state for each thread, a result for each block, or padding.
bool knows_of_surplus(const RoundedAxis *rounded);

// Whether an access moves along a caller's buffer from each block to the next.
bool follows_the_grid(const RoundedAxis *rounded, const Access *access);

// The index that an offset splits into coordinates, as `i` in `i / width * pitch + i % width`; or
// NULL. The first coordinate has no modulus, so it passes its end when the index does.
Term split_index(const RoundedAxis *rounded, Term offset);

// Whether it overruns its buffer, or may, when a thread with no element makes it.
bool is_harmful(const RoundedAxis *rounded, const Access *access, Surplus *found);

// A lost count may have been checked to fill its blocks, which excuses only a missing test. An
// input has no reason to hold anything for surplus threads, even if the kernel knows of them.
bool needs_test(const RoundedAxis *rounded, const Access *access, bool is_known);

// items.c

bool find_untested_item(const RoundedAxis *rounded, Surplus *found);
