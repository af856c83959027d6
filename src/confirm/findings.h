// Makes trials from cudalint's JSON: one for each program that has a finding.
#pragma once

#include "confirm/options.h"
#include "confirm/trial.h"

// Returns what is wrong with the input, or NULL.
const char *findings_read(Arena *arena, const ConfirmOptions *options, Trials *trials);
