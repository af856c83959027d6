// Users' text may be in any encoding, and output must be UTF-8. A byte that is not part of a UTF-8
// character counts as one character, and is shown as U+FFFD.
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef enum {
    UNIT_BYTES,
    UNIT_UTF16,
    UNIT_CHARACTERS,
    UNIT_CELLS, // of a terminal
} TextUnit;

size_t unicode_length(const char *text, size_t size, TextUnit unit);

// The bytes that the first characters of a text take.
size_t unicode_skip(const char *text, size_t size, size_t characters);

const char *unicode_valid(Arena *arena, const char *text);

// Valid, on one line, and with nothing that a terminal would obey. A tab becomes four spaces.
const char *unicode_printable(Arena *arena, const char *text);
