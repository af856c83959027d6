// Follows places through an edit, by the lines that it left alone.
#pragma once

#include "base/file.h"
#include "base/location.h"
#include "base/vector.h"

typedef enum {
    BEFORE_EDIT,
    AFTER_EDIT,
} EditSide;

// Lines in a row that are the same on both sides.
typedef struct {
    uint32_t offset[2], line[2]; // by side
    uint32_t length, line_count;
} Stretch;

typedef VECTOR(Stretch) Shift; // ascending on both sides

Shift shift_between(Arena *arena, Bytes before, Bytes after);

// Moves a span to the other side. False, with no change, unless all of its lines are there too.
bool shift_move(const Shift *shift, EditSide from, Location *span);

// A line's number on the other side, or 0 if it is not there.
uint32_t shift_line(const Shift *shift, EditSide from, uint32_t line);
