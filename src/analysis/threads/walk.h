// Goes through the threads of one block, for questions about all of them at once: which lanes of a
// warp make a call, or whether any thread writes a slot.
#pragma once

#include "analysis/threads/sample.h"

typedef struct {
    Sample *sample;
    Valuation values; // the thread's and the block's indices, then `iteration`
    Thread thread;
    int64_t extents[3], count;
    Map lanes; // what `walk_lanes` has found, by guard
} Walk;

// Starts at the grid's first block, or at its last, which is the one that data may not fill. False
// if the block's extents are not known in that sample step, or there is no other block to see.
bool walk_begin(const Engine *engine, const Launch *launch, int step, bool at_last_block,
                Walk *walk);

void walk_to(Walk *walk, int64_t rank);

// Gives one loop's iteration a value, in place of the one before. NULL for none.
void walk_set_iteration(Walk *walk, Term iteration, int64_t value);

// Whether the thread passes a guard from `sample_term`. What all threads share is taken to hold
// unless it is known not to.
Verdict walk_decide(const Walk *walk, Term guard);

// The lanes of a warp that are sure to pass a guard, and those that are sure not to.
typedef struct {
    uint32_t always, never;
} Lanes;

// What `walk_decide` says of each thread, by warp, with no iteration set. It may move the walk.
const Lanes *walk_lanes(Walk *walk, Term guard);
