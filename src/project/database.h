// A compile_commands.json. Its commands are only ever read, never run.
#pragma once

#include "base/map.h"
#include "base/vector.h"

#include <stdbool.h>

typedef struct {
    const char *path;     // of the source file, with its folder resolved
    const char *folder;   // where the command runs
    const char *compiler; // after any launcher
    Strings flags;
    Strings products; // the build's targets that it is compiled for, as far as its outputs tell
    bool is_cuda;     // nvcc, or a .cu file
} Entry;

typedef struct {
    const char *path;
    const char *problem;     // why some or all of it could not be read, or NULL
    VECTOR(Entry *) entries; // one for each file
    Map by_path;
    Map cuda_by_folder, any_by_folder; // the first entry at or under each folder
} Database;

Database *database_read(Arena *arena, const char *path);

const Entry *database_entry(const Database *database, const char *path); // or NULL

// The entry whose flags best suit a C++ file that has none: the nearest, and CUDA if possible.
const Entry *database_neighbour(const Database *database, const char *path);
