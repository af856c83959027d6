// A thread of a rounded grid, as values that terms are evaluated with.
#pragma once

#include "analysis/bounds/rounded.h"

// The sample's values, then those of the block and of one thread axis, which start at 0.
typedef struct {
    Valuation values;
    Binding *block, *thread;
    int64_t spacing;
} Position;

// The unknowns of `term` that the sample leaves open get the value `other`.
Position first_position(const RoundedAxis *rounded, Term term, int thread_axis, int64_t other);

int64_t position_value(Position *position, Term term, int64_t block, int64_t thread);

// Whether a thread may pass a guard. The other axes are at their first thread and block.
bool may_pass(const RoundedAxis *rounded, const Access *access, const Position *position);
