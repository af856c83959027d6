// Chooses the precompiled headers for a file: a stack of layers, which hold the prelude, the
// library headers that the file includes, and its standard headers (prefix.h adds the user's). A
// file never sees a header that it does not include, and a header is not moved ahead of a macro
// that could change it: the layer is given that macro, or else the header stays where it is.
#pragma once

#include "cuda/parse/layer.h"
#include "cuda/parse/macros.h"

typedef struct {
    const Layer *layer;
    Strings headers; // the file's includes that bring in all that it holds
    GivenMacros given;
} Hoist;

typedef struct {
    const Layer *prelude, *top; // NULL if not even the prelude is precompiled
    VECTOR(Hoist) hoists;
    Strings held;        // the headers that the layers were asked to hold
    Strings left_behind; // library headers that no layer could hold
} Plan;

// Adds what the layers depend on to the parser's `inputs`.
Plan plan_make(const LayerMaker *maker, const Outline *outline);

// Whether a file with this outline parses with the plan as it would without.
bool plan_suits(Arena *arena, const Plan *plan, const Outline *outline);

// Whether the plan moves a header ahead of some of the user's code.
bool plan_passes_code(const Plan *plan, const Outline *guess);
