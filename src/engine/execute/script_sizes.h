// The values that a script gives to the unknowns of its launch.
#pragma once

#include "engine/execute/executor.h"

// What the kernel itself has lost, such as a parity, is not free to be chosen.
bool is_sampled_atom(const Script *script, Term term);

int64_t nearest_in(Range range, int64_t value);

// For how many values of `count`, from 0 and up to `most`, the first thread passes a condition.
// With no count, round 0 is the first thread and round 1 the last.
int rounds_passed(const Engine *engine, Script *script, Term condition, Term count, int most);

// Binds the unknowns of `subject` so that a condition holds for as many rounds as it can.
void choose_sizes(const Engine *engine, Script *script, Term subject, Term condition, Term facts,
                  Term count, int rounds);

void complete_sample(const Engine *engine, Script *script);

Term with_sample(Terms *terms, const Valuation *sample, Term term);
