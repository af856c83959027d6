// The macros that a layer of system headers is built with. It gets only those that its headers
// name, so that files which differ in other macros share it.
#pragma once

#include "cuda/parse/outline.h"
#include "cuda/parse/vocabulary.h"

// Zeroed, it gives none.
typedef struct {
    Map words;     // their names, and the words in their replacements
    Outline steps; // the definitions in the user's files; the rest come from flags
} GivenMacros;

// Adds the macros that the vocabulary names, of the flags and of the first `count` steps of the
// guess. Returns the text of a layer that reads `includes` with them.
const char *macros_give(const Parser *parser, GivenMacros *given, const Vocabulary *vocabulary,
                        const Outline *guess, size_t count, const char *includes);

// Whether the step is one of the given definitions.
bool macros_are_given(const GivenMacros *given, const Step *step);

// Whether the layer leaves that macro as it was before, whatever its headers do.
bool macros_restore(const GivenMacros *given, const char *name);
