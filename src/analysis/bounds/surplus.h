// Threads that a grid has only because it was rounded up, and that still touch memory.
#pragma once

#include "analysis/threads/sample.h"

typedef enum {
    SURPLUS_UNTESTED,   // nothing compares the index with the count
    SURPLUS_INCLUSIVE,  // the test is `i <= n`
    SURPLUS_EITHER,     // the test is `x < width || y < height`
    SURPLUS_LATER_ITEM, // a thread has several elements, and at most the first is tested
    SURPLUS_SHORT_ROWS, // a table has a cell for each block, in rows of `n / b`
} SurplusKind;

typedef struct {
    SurplusKind kind;
    const Access *access;
    Location test; // none if there is no test
    Sample *sample;
    Valuation values;         // the sample's, and the thread's and the block's indices
    int64_t count, per_block; // of elements along the axis, in the sample
    int axis;
} Surplus;

// Finds an access by a thread that has no element, whether or not the buffer's size is known.
bool find_surplus(const Engine *engine, const Launch *launch, Surplus *found);
