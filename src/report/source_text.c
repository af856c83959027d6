// Converts between offsets, lines and columns.
#include "report/source_text.h"

#include "base/text.h"

#include <string.h>

Source source_of_text(Arena *arena, Bytes text) {
    Source source = {.text = text};
    size_t at = text_mark_size(text.data);
    PUSH(arena, &source.line_starts, (uint32_t)at);
    for (; at < text.size; at++)
        if (text.data[at] == '\n' || (text.data[at] == '\r' && text.data[at + 1] != '\n'))
            PUSH(arena, &source.line_starts, (uint32_t)at + 1);
    return source;
}

Bytes source_line(const Source *source, uint32_t line) {
    if (line < 1 || line > source->line_starts.count)
        return (Bytes){source->text.data + source->text.size, 0};
    char *start = source->text.data + source->line_starts.items[line - 1];
    return (Bytes){start, strcspn(start, "\r\n")};
}

uint32_t source_line_at(const Source *source, size_t offset) {
    size_t low = 1;
    for (size_t high = source->line_starts.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (source->line_starts.items[middle] <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

Location source_location(const Source *source, size_t offset, size_t length) {
    uint32_t line = source_line_at(source, offset);
    uint32_t start = source->line_starts.items[line - 1];
    return (Location){.file = source->path,
                      .line = line,
                      .column = 1 + (offset > start ? (uint32_t)offset - start : 0),
                      .offset = (uint32_t)offset,
                      .length = (uint32_t)length};
}

static Position position_at(const Source *source, size_t offset, TextUnit unit) {
    Location location =
        source_location(source, offset < source->text.size ? offset : source->text.size, 0);
    const char *line = source->text.data + source->line_starts.items[location.line - 1];
    return (Position){location.line, 1 + (uint32_t)unicode_length(line, location.column - 1, unit)};
}

Span source_span(const Source *source, Location location, TextUnit unit) {
    Position given = {location.line ? location.line : 1, location.column ? location.column : 1};
    Bytes line = source_line(source, given.line);
    if (given.column > line.size + 1 || given.line > source->line_starts.count)
        return (Span){given, given}; // the file has changed since it was analysed
    size_t start = (size_t)(line.data - source->text.data) + given.column - 1;
    return (Span){position_at(source, start, unit),
                  position_at(source, start + location.length, unit)};
}

size_t source_offset(const Source *source, Position position) {
    Bytes line = source_line(source, position.line);
    return (size_t)(line.data - source->text.data) +
           unicode_skip(line.data, line.size, position.column - 1);
}

const char *source_line_end(const Source *source) {
    Bytes first = source_line(source, 1);
    return text_starts_with(first.data + first.size, "\r\n") ? "\r\n" : "\n";
}
