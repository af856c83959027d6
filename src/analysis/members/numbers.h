// What is known of an integer member, in an object that the engine never saw built: that all the
// code which sets it gives it one constant, or computes it in one way from the members beside it.
#pragma once

#include "analysis/members/mentions.h"

// Notes that an unknown number was loaded from `address`, which `node` computes.
void number_note(const Engine *engine, const IrNode *node, Term address, Term value);

// Whether any code may compute a number from its own earlier value.
bool number_is_stepped(const Engine *engine, const IrNode *number);

// Whether a number is set whenever one of `setters` sets what was made from it, or never is.
bool number_is_set_with(const Engine *engine, const IrNode *number, const IrFunctions *setters);

// An access with such members replaced, in its region's size and its launch too; and with the
// counts that its region was made from in place of their later readings (reloads.h).
typedef struct {
    Access access;
    const IrNode *store;    // that sets the first of those members, or NULL
    const IrNode *reloaded; // the holder of such a count, or NULL
} Restated;

// NULL if that changes neither the size nor what is accessed.
const Restated *numbers_restate(const Engine *engine, const Access *access);
