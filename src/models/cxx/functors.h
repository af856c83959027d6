// Calls of the user's lambdas and functors by a library that makes up their arguments.
#pragma once

#include "models/cxx/model.h"

// What a library has to offer a function object.
typedef struct {
    const Term *indices; // for its integer parameters, in order
    size_t index_count;
    bool accumulates; // it is given values to update, by reference
    // An object for any parameter of its type. Its template arguments may name a tag, which is an
    // empty class that selects one call operator.
    Operand given;
} Offer;

// The call operator that suits the offer best. If none does, a gap is recorded.
IrFunction *functor_choose(const Use *use, Operand functor, const Offer *offer);

// Parameters for which nothing is on offer get unknown values.
void functor_call(const Use *use, Operand functor, IrFunction *method, const Offer *offer);

// The parameter that gets the index at a position, or NULL.
const IrVariable *functor_index_parameter(const IrFunction *method, size_t position);

// Presumes that an object of unknown origin, whose `this` a lambda captures, is on the host.
void functor_place_object(const Use *use, Operand functor);

// Completes and performs a launch in which each thread runs `thread` on its own copy of a functor.
void functor_launch(const Use *use, Operand functor, const IrFunction *method, Launch launch,
                    void (*thread)(const Use *use, Operand functor, void *context), void *context);
