// Turns parsed translation units into IR. This is the border between parsing and lowering.
#pragma once

#include "cuda/cursor.h"
#include "ir/ir.h"

// Lists the unit's functions and remarks and installs its `lower_body` and `list_methods`. Both
// parses must outlive the unit. `device` is the device compiler's view, or zeroed where the user's
// code does not test __CUDA_ARCH__. The unit's `sources` are already listed: code in any other file
// is library code.
void lower_unit(IrUnit *unit, const Declarations *host, const Declarations *device);
