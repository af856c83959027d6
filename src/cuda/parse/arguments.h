// Turns a job's build into clang's command line, in two parts, so that jobs which differ only in
// their own folders and macros can share precompiled headers.
#pragma once

#include "cuda/parse/parser.h"

// Holds the job's own -D and -U, as directives. It is read after the prelude.
#define MACROS_PATH BUILT_IN_FOLDER "/macros.h"

// Holds the macros that repairs have put in the user's text (see repair.c), and the anchors of
// declarations.h.
#define INSERTIONS_PATH BUILT_IN_FOLDER "/insertions.h"

// Whether the build defines NDEBUG. Its assertions are kept all the same, as preconditions.
bool arguments_disable_assertions(const Parser *parser);

// Fills in the parser's `user_folders` and `system_folders`.
void arguments_find_folders(Parser *parser);

// All that system headers depend on: language, target, system folders, and macros that configure
// them. It includes neither the prelude nor a precompiled header.
Strings arguments_shared(const Parser *parser, Pass pass);

// Adds the project's folders, and MACROS_PATH unless a precompiled header has read it already.
void arguments_add_project(const Parser *parser, bool with_macros, Strings *arguments);

// Adds those and all the rest: INSERTIONS_PATH and forced includes.
void arguments_add_own(const Parser *parser, bool with_macros, Strings *arguments);

// The text of MACROS_PATH.
const char *arguments_own_macros(const Parser *parser);

// The commonly tested macros that the compiler and the prelude define, as -D flags.
Strings arguments_implied_macros(const Parser *parser, Pass pass);
