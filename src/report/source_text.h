// A file's text, indexed by line.
#pragma once

#include "base/file.h"
#include "base/location.h"
#include "base/vector.h"
#include "report/unicode.h"

typedef struct {
    const char *path;
    const char *name; // as the user would write it
    Bytes text;       // empty if it cannot be read
    VECTOR(uint32_t) line_starts;
} Source;

typedef struct {
    uint32_t line, column; // from 1
} Position;

typedef struct {
    Position start, end; // the end is just past the last character
} Span;

Source source_of_text(Arena *arena, Bytes text);

// Without its line end, and not terminated; empty if there is no such line.
Bytes source_line(const Source *source, uint32_t line);

uint32_t source_line_at(const Source *source, size_t offset);
Location source_location(const Source *source, size_t offset, size_t length);
Span source_span(const Source *source, Location location, TextUnit unit);
size_t source_offset(const Source *source, Position position); // its column counts characters

const char *source_line_end(const Source *source); // "\n" or "\r\n"
