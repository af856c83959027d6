// A sample gives values to the unknowns of a launch, so that the solver is left with threads,
// blocks and iterations, and a message has numbers to show. A sample proves nothing about other
// values. A fault that has only been seen in samples is at most a warning; see bounds/proof.h.
#pragma once

#include "analysis/threads/inspect.h"

// An unknown block is sampled with a few threads, with two warps, and with eight.
enum {
    TINY_BLOCK,
    SMALL_BLOCK,
    LARGE_BLOCK,
    FULL_BLOCK, // as many as there can be; only for code that needs more than a large one
    BLOCK_SAMPLES,
};

typedef struct {
    const Engine *engine;
    const Launch *launch; // NULL in host code
    Map bindings, results;
    Valuation chosen;
} Sample;

// A sample is created, bound, finished, and then applied to terms.
Sample *sample_create(const Engine *engine, const Launch *launch);

// Gives each unknown of a term the nearest value that it can have, unless it has one.
void sample_bind(Sample *sample, Term term, int64_t value);

// Does that for the block's extents. `step` is one of those above.
void sample_bind_block(Sample *sample, int step);

// Narrows threads and blocks to the extents. A grid that is still unknown gets a few blocks.
void sample_finish(Sample *sample);

Term sample_term(Sample *sample, Term term);

// The finished sample of a launch that binds its block alone. A constant block needs only one.
Sample *block_sample(const Engine *engine, const Launch *launch, int step);
int block_sample_count(const Launch *launch);

// A block such as `min(n, 256)` or `n < 1024 ? 256 : 1024` says that both its cases come.
bool is_chosen_block(const Engine *engine, const Launch *launch);

// One that is rounded up to whole warps from an unknown, or doubled until it covers one, says that
// small sizes come too.
bool is_rounded_block(const Engine *engine, const Launch *launch);

// A grid that is rounded up from an unknown size says that its last block may be part full. This is
// the next size from `size` that leaves it half full, or 0 if the grid is not of that kind.
int64_t ragged_size(const Engine *engine, const Launch *launch, int64_t size);

// A witness for a sample's terms, as values for the terms that those were made from.
Valuation sample_values(Sample *sample, const Valuation *witness);

// A thread in a witness.
typedef struct {
    int64_t index[3], block[3];
    const IrLoop *loops; // if its block stands for an iteration of some loops
} Thread;

Thread witness_thread(const Launch *launch, const Valuation *witness);
Thread sample_thread(Sample *sample, const Valuation *witness);
