// A copy of the file system in which some files are changed, so that the user's own never are.
// The file /a/b.cu is ROOT/a/b.cu there, and all that is unchanged is a symbolic link.
#pragma once

#include "confirm/trial.h"

// Makes the copy for a program's changes. Returns false with `errno` set.
bool shadow_create(Arena *arena, const char *root, const Program *program);

// The flags, with each absolute folder of headers moved into the copy.
Strings shadow_flags(Arena *arena, const char *root, const Strings *flags);
