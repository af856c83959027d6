// Buffers that are sized by one dimension and indexed by another.
#pragma once

#include "analysis/threads/inspect.h"

// The unknown that bounds an access's index, if the size of its region leaves that out and has no
// unknown that may stand for it; or NULL.
Term unsized_dimension(const Engine *engine, const Access *access, Term offset, Term size);
