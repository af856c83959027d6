// What is known of a pointer that is loaded from a member or a global, in an object that the engine
// never saw built or a program whose start it did not see.
#pragma once

#include "engine/view.h"

// Gives an unknown region the space, the allocator and the size that all the code which sets its
// holder agrees on, as far as it does. The region was loaded from `address`, which `node` computes.
void member_describe(const Engine *engine, const IrNode *node, Term address, Region *region);

// Whether that described a region, and nothing in the program gives its memory a first value.
bool member_is_never_written(const Engine *engine, const Region *region);
