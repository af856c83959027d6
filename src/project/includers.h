// Guesses which files include which, from their #include lines alone. It only chooses what to parse
// first: whether a file really was included is known after the parse.
#pragma once

#include "base/map.h"
#include "project/source_file.h"

typedef struct {
    Arena *arena;
    const Settings *settings;
    Map glances; // by path
    Map beside;  // a path -> the files that include it by a name relative to their own folder
    Map by_name; // a name left for the include path to find -> the files that include it
} Includers;

// Skims a file, and those that it includes from beside it, unless that was done before. The result
// has no `includes`, and its `certain_includes` are the paths of those files and PyTorch's names.
const Glance *includers_add(Includers *includers, const char *path);

// A header of PyTorch's that a file is sure to include, itself or through those beside it; or NULL.
const char *includers_torch_header(Includers *includers, const char *path);

// The nearest file that includes `path`, directly or not, and that `accept` takes; or NULL.
const char *includers_find(const Includers *includers, const char *path,
                           bool (*accept)(const char *path, void *context), void *context);
