// Accesses that leave their region.
#pragma once

#include "analysis/threads/sample.h"

// Only the first is a proof. The others are contradictions between what two parts of the code say.
typedef enum {
    OVERRUN_PROVEN,
    OVERRUN_BY_CASE,     // for one value of an input, which the code tests for
    OVERRUN_BY_SIZES,    // for small and large values of the sizes that index and region share
    OVERRUN_BY_ROUNDING, // for a size that does not fill the last block
    OVERRUN_BY_MASK,     // for some of the values that a mask or a modulus lets through
    OVERRUN_BY_CAPACITY, // for a ticket from a counter that passes its test (tickets.h)
} OverrunEvidence;

typedef struct {
    OverrunEvidence evidence;
    Valuation sizes;  // the unknowns that the example needs
    Valuation values; // those, and its thread, block and iterations
    int64_t offset, bytes, size;
} Overrun;

// An example of the access lying outside its region, or NULL.
const Overrun *find_overrun(const Engine *engine, const Access *access);
