// Chooses the host files with no CUDA in them that are worth reading: those that call the files of
// the run, and those that they call.
#pragma once

#include "project/plan.h"

void companions_add(Plan *plan); // from its `host_files`
