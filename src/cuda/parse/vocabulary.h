// The names in a set of headers, kept beside their precompiled form to judge who may use it.
#pragma once

#include "cuda/parse/libclang.h"

#include <stdint.h>

typedef enum {
    NAME_MENTIONED, // any word outside comments and literals
    NAME_CALLED,    // before a parenthesis, or anywhere in a directive that is not a macro's body
    NAME_DEFINED,   // by a #define, whether it is reached or not
    NAME_OF_FILE,   // a header's name without its folder
} NameKind;

typedef struct {
    VECTOR(uint32_t) hashes; // ascending
    Strings searched;        // the names that the headers were searched for by: "sys/types.h"
    Strings beside; // the paths beside them that they may test for; not kept with the layer
} Vocabulary;

Vocabulary vocabulary_of(Arena *arena, const Parser *parser, const Inclusions *headers);

// Rarely true of a name that is not there.
bool vocabulary_has(const Vocabulary *vocabulary, NameKind kind, const char *name);
