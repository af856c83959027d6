// Shuffles under the full mask that read a lane which is not there.
#pragma once

#include "rules/support/rule.h"

static inline bool is_full_mask(Term mask) {
    return term_is_constant(mask) && (uint32_t)mask->value == UINT32_MAX;
}

void check_missing_lanes(Check *check, const Launch *launch);
