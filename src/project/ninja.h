// The build.ninja that torch.utils.cpp_extension leaves, as a compilation database. Its commands
// are only ever read, never run.
#pragma once

#include "project/plan.h"

// The database among those files that lists a source, or NULL. They are looked for in the build
// folders of setup.py, and where extensions are compiled on demand.
const Database *ninja_database_for(Plan *plan, const char *source);
