// A list of integers as one term, so that a model can keep all of an array's extents, or all of a
// loop's bounds, in one word of the library's object. It survives copies and merges of paths as any
// value does. Zero is the empty list, and any other term stands for a list that is not known.
#pragma once

#include "engine/model.h"

Term list_make(Engine *engine, const Term *items, size_t count);
int64_t list_length(Term list); // -1 if it is not known

// An item that is not known is opaque and not negative, and is the same each time.
Term list_item(Engine *engine, Term list, int64_t index);

// A shape is a list with these three items for each axis. In a loop's, the stride is the step.
typedef struct {
    Term first, count, stride;
} Axis;

enum {
    ITEMS_PER_AXIS = 3
};

Axis shape_axis(Engine *engine, Term shape, int64_t index);
