// File names: joining, shortening and taking them apart.
#pragma once

#include "base/vector.h"

#include <stdbool.h>

// `path` as seen from the absolute `folder`, without "." and "..". It does not touch the disk.
char *path_join(Arena *arena, const char *folder, const char *path);

// The one name of a file, with symbolic links resolved; as path_join if it does not exist.
char *path_resolve(Arena *arena, const char *folder, const char *path);

char *path_working_folder(Arena *arena);

// The folder that holds the running program, even if an upgrade has since replaced its file.
char *path_program_folder(Arena *arena);

// The folder that holds `path`; "/" holds itself.
char *path_folder(Arena *arena, const char *path);
const char *path_name(const char *path);
const char *path_extension(const char *path); // with its dot, or ""

// What follows `folder` in `path` ("" if they are equal), or NULL if it is not inside.
const char *path_inside(const char *folder, const char *path);

// The existing paths that a shell pattern matches under a folder, sorted.
Strings path_matches(Arena *arena, const char *folder, const char *pattern);

bool path_is_file(const char *path);
bool path_is_folder(const char *path);
