// An index that a thread draws from a counter, as in `slot = atomicAdd(count, 1)`. Code that tests
// it against a capacity believes that it can get that far.
#pragma once

#include "engine/view.h"

typedef struct {
    Term drawn; // the atomic's result
    Term free;  // a free value that stands for it
    Access access;
} Ticket;

// The access for any index that passes such a test; or NULL if it is not of that kind.
const Ticket *ticket_freed(const Engine *engine, const Access *access);
