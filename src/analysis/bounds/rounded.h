// The ways in which a launch's grid is rounded up from a count, as in `(n + 255) / 256`.
#pragma once

#include "analysis/threads/ragged.h"

typedef struct {
    const Engine *engine;
    const Launch *launch;
    int axis;
    // Which block a thread is in: the index along the axis, or a coordinate that is split off it.
    Term block;
    Term spacing; // the distance along the axis between two values of `block`
    Term blocks;  // how many values it has
    Term extent;  // of the grid, as long as no cap or special case takes its place
    Term quotient, divisor, elements;
    TermList sizes; // the unknowns of `elements`

    // Set by `next_part_full_sample`
    RaggedSizes ladder;
    Sample *sample;
    int64_t count, per_block, last_block;
} RoundedAxis;

typedef VECTOR(RoundedAxis) RoundedAxes;

// Of a division or a shift.
Term divisor_of(const Engine *engine, Term quotient);

// Whether a dividend has most of its divisor added to it.
bool is_rounded_up(Term dividend, Term divisor);

bool is_known_to_kernel(const Launch *launch, Term number); // it is one of the arguments

// An axis that holds the tiles of two dimensions is there once for each.
RoundedAxes rounded_axes(const Engine *engine, const Launch *launch);

// Moves on to a sample that leaves the last block part full. False if there is no other.
bool next_part_full_sample(RoundedAxis *rounded);
