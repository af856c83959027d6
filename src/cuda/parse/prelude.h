// The headers in include/, which the binary carries so that it needs no files of its own.
#pragma once

#include "base/vector.h"

#include <clang-c/Index.h>

// Where the headers seem to be. No such folder exists.
#define BUILT_IN_FOLDER "/cudalint-built-in"
#define PRELUDE_PATH BUILT_IN_FOLDER "/prelude.h"
#define MODELS_PATH BUILT_IN_FOLDER "/models.h"
#define PROJECT_MODELS_PATH BUILT_IN_FOLDER "/project_models.h"
#define ANCHOR_PATH BUILT_IN_FOLDER "/anchor.h"         // leads to the models; see lower/model.c
#define WRAPPERS_FOLDER BUILT_IN_FOLDER "/first"        // searched before the toolkit
#define ASSERTIONS_FOLDER BUILT_IN_FOLDER "/assertions" // searched if the build defines NDEBUG
#define STAND_INS_FOLDER BUILT_IN_FOLDER "/last"        // searched when all else fails

// Text that libclang reads in place of files.
typedef VECTOR(struct CXUnsavedFile) VirtualFiles;

void virtual_file_add(Arena *arena, VirtualFiles *files, const char *path, const char *text);

// The folder of clang's own headers, which it calls its resources.
const char *prelude_resource_folder(Arena *arena);

// The text of PROJECT_MODELS_PATH, which includes a project's own files of models.
const char *prelude_project_models(Arena *arena, const Strings *paths);

VirtualFiles prelude_files(Arena *arena, const char *toolkit);
