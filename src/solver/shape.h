// The shape of a condition is all that the solver sees of it, but for which symbols it names. The
// instantiations of a template mostly ask questions of the same shapes.
#pragma once

#include "term/term.h"

// A digest, long enough that no two shapes share one.
typedef struct {
    uint64_t halves[2];
} Shape;

// False if the condition is too long to be given one.
bool shape_of(Term condition, Shape *shape);
