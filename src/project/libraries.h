// A folder of someone else's headers is a library whether it comes by -I or by -isystem: its code
// is precompiled, modelled instead of read, and never the place of a finding.
#pragma once

#include "project/workspace.h"

// Moves the job's -I folders that hold libraries to the front of its -isystem folders.
// `database` is the path of the compilation database that gave its flags, or NULL.
void libraries_set_apart(Workspace *workspace, Job *job, const char *database);
