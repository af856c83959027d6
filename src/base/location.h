// A span of source text, where the user would look for it: at the macro's argument if the text
// came from one, and otherwise at the macro's use.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *file;      // NULL for no place; within one unit, equal paths are equal pointers
    uint32_t line, column; // from 1; columns count bytes, after any byte-order mark
    uint32_t offset;       // bytes from the start of the file as it is saved
    uint32_t length : 31;  // bytes, possibly over several lines
    bool in_macro : 1;     // the text is written in a macro's body, so the span is the macro's use
} Location;

static inline bool location_contains(Location outer, Location inner) {
    return outer.file == inner.file && outer.offset <= inner.offset &&
           inner.offset + inner.length <= outer.offset + outer.length;
}

static inline bool location_same_line(Location left, Location right) {
    return left.file == right.file && left.line == right.line;
}

// These go by where a span starts, and hold between units. Each location must have a file.
int location_compare(Location left, Location right);
const char *location_key(Arena *arena, Location location);
