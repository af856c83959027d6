// A count that is read from a member or a global again, after code that the engine did not follow.
// The two readings are different unknowns, although such code rarely changes a count.
#pragma once

#include "engine/view.h"

// Notes that an unknown number was loaded from `address`, which `node` computes.
void reload_note(const Engine *engine, const IrNode *node, Term address, Term value);

// The member or the global that a number was loaded from, or NULL.
const IrNode *reload_holder(const Engine *engine, Term value);

// A term with the unknowns of `size` in place of other readings of the same counts. If there are
// any, `holder` becomes the member or the global of one of them.
Term reloads_replace(const Engine *engine, Term term, Term size, const IrNode **holder);
