// Samples in which the sizes behind a grid are odd numbers, so that they fill no block or tile.
#pragma once

#include "analysis/threads/sample.h"

// Goes through such samples, from small sizes to large ones. It begins with `attempt` at 0.
typedef struct {
    const Engine *engine;
    const Launch *launch;
    unsigned axes;   // the DEPENDS_BLOCK bits of the grid's axes that matter
    Term also;       // its unknowns are sizes too
    Term known;      // what the sizes must not contradict
    bool in_vectors; // begin with sizes that are multiples of a vector's length
    size_t attempt;
} RaggedSizes;

// The next finished sample that gives the axes several blocks, or NULL. If the code demands that a
// size be a multiple of something small, the sample obeys.
Sample *next_ragged_sample(RaggedSizes *sizes);

// The same in two steps, for a caller with a cheap test of the chosen values. The second finishes
// the sample, and asks whether the code's own checks let it through.
Sample *next_ragged_candidate(RaggedSizes *sizes);
bool admit_ragged_candidate(const RaggedSizes *sizes, Sample *sample);

// Whether the sizes are fixed, and the block is an input that stands beside a default. The samples
// then vary the block.
bool only_block_is_open(const Engine *engine, const Launch *launch);

// The unknowns in the grid's extents along some axes.
TermList grid_unknowns(const Engine *engine, const Launch *launch, unsigned axes);

// The outermost quotients of unknowns in a term, such as a grid's extent.
void find_quotients(const Engine *engine, Term term, TermList *quotients);
