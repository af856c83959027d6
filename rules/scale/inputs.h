// Which unknowns are sizes that a user chooses, what the source calls them, and how a threshold is
// put in words.
#pragma once

#include "analysis/scale/threshold.h"
#include "rules/support/rule.h"

// The `on_return` hook of each rule that asks for inputs.
void remember_result(Check *check, const Call *call);

// And its `on_access` hook, which finds the names of inputs that are read from memory.
void remember_load(Check *check, const Access *access);

// Whether a user chooses an unknown.
bool is_input(const Engine *engine, Term atom);

typedef enum {
    INPUT_DIRECT,      // a parameter, or a call's result
    INPUT_MEMBER,      // in memory that the entry point was given
    INPUT_OVERWRITTEN, // in its own memory, which a copy or unseen code may have changed
} InputSource;

InputSource source_of_input(const Engine *engine, Term atom);

// The call that gave an unknown, or NULL.
const IrNode *call_behind(const Engine *engine, Term atom);

// Whether a library's container gave it, as `tensor.size(0)` does.
bool is_size_of_object(const Engine *engine, Term atom);

// Sets up a search for the inputs at which an amount passes `most`, on the current path and where
// `assumed` holds. False if the amount rests on something that is no input. `launch` may be NULL.
bool pose_threshold(const Engine *engine, const Launch *launch, Value amount, int64_t most,
                    Term assumed, Threshold *threshold);

// That a GPU accepts a launch's configuration, apart from the amount `except`; and that its
// arguments and its grid were computed without an overflow, which would be the first limit.
Term launch_fits(const Engine *engine, const Launch *launch, Term except);
Term launch_is_exact(const Engine *engine, const Launch *launch);

int64_t value_at(const Engine *engine, const Threshold *threshold, Term term);

// Whether a threshold is reached by nothing but numbers that tune a launch.
bool rests_on_settings(const Engine *engine, const Launch *launch, const Threshold *threshold);

// Whether a buffer of that many elements is within what the project supports and a GPU can hold.
bool is_supported(const Engine *engine, int64_t elements, int64_t element_size);

// The same for each device buffer so far, whose size must not have overflowed, and for a byte for
// each combination of the inputs that the amount grows with.
bool is_input_supported(const Engine *engine, const Threshold *threshold);

// The same for a byte for each thread of a launch.
bool is_launch_supported(const Engine *engine, const Launch *launch, const Threshold *threshold);

// Whether a place is still worth a search, which this counts.
bool may_attempt(Check *check, Location location);

// Findings in one function that the same inputs bring about have one cause.
Finding *report_limit(Check *check, const Threshold *threshold, Site site, const char *message);

const char *describe_number(const Engine *engine, int64_t number); // "65,536"

// "once rows reaches 65,536", "when rows is 256 and heads is 256"
const char *describe_threshold(const Engine *engine, const Threshold *threshold);

// "3 * rows * cols", or NULL if the amount is no product of several inputs.
const char *describe_product(const Engine *engine, const Threshold *threshold);
