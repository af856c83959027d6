// Checks the files of a run together. Each is first compiled to an object, and then checked with
// the others at hand.
#pragma once

#include "project/plan.h"

// Adds the host files that the plan's files work with, and decides whether the run is linked.
void linking_prepare(Plan *plan);

// Gives each target that has been compiled its findings and its coverage.
void linking_run(Plan *plan);
