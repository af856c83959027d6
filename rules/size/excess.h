// Compares two sizes that rest on unknowns, where their difference proves nothing.
#pragma once

#include "rules/support/rule.h"

// The allocation and the transfer each state how the same unknowns give a size. If the transfer's
// `end` is the larger however they are chosen, one of the two is wrong.
bool exceeds_in_samples(const Engine *engine, const Access *access, Term end, Term size);
