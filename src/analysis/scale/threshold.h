// The smallest input that passes the code's own checks, and takes an amount past a limit.
#pragma once

#include "analysis/threads/inspect.h"

typedef struct {
    Term atom;
    const char *name;
    int64_t most; // that the project supports
    // Set by the search
    int64_t value, step;
    int degree; // how often it is a factor of the amount
} ScaleInput;

typedef VECTOR(ScaleInput) ScaleInputs;

typedef struct {
    Term unknown, replacement;
} StandIn;

typedef struct {
    Term amount;
    int64_t most; // the limit
    Term known;   // what holds where the amount is used
    // The unknowns that a user chooses. Any other in `scale_unknowns` stays as small as it can be.
    ScaleInputs inputs;
    VECTOR(StandIn) stand_ins; // what has been replaced in the amount, in that order

    // Set by the search
    Valuation values; // of inputs, threads, blocks and iterations
    int64_t reached;  // the amount
    int64_t factor;   // if above 0, the amount is about this times the inputs to their degrees
    bool is_linear;   // it grows no faster than its inputs
} Threshold;

// A condition on data may hold for any thread, so it limits none.
bool is_about_data(Term condition);

// The unknowns of an amount, and of the guards that limit its threads, blocks and iterations.
TermList scale_unknowns(const Engine *engine, Term known, Term amount);

// False if no such input was found. At the one that is found, the amount is past its limit.
bool find_threshold(const Engine *engine, Threshold *threshold);

// Whether the amount is zero when one input is, with the others small and all checks passed.
bool vanishes_with(const Engine *engine, Threshold *threshold, size_t input);

// The same for the smallest inputs that are not zero, whose values this sets.
bool vanishes_when_small(const Engine *engine, Threshold *threshold);

// A term's value at the threshold, with other unknowns as small as a size can be. It saturates.
int64_t threshold_value(const Engine *engine, const Threshold *threshold, Term term);
