// Finds Python environments and what is installed in them, by looking at files. Nothing is run.
#pragma once

#include "project/workspace.h"

// The prefixes to try for a file in `folder`, best first: the active environments, the project's
// own (such as .venv), those of cudalint and of the Python on PATH, and the user's and the
// system's.
Strings python_environments(Workspace *workspace, const char *folder);

// A pattern for the packages of a prefix.
#define SITE_PACKAGES "lib*/python3*/*-packages"

// The folder of Python.h for an environment, or NULL. A virtual one has its base's.
const char *python_headers(Arena *arena, const char *prefix);
