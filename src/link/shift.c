// Pairs equal lines from the top, and after a difference resumes at a line that each side has once.
// A poor pairing only loses stretches.
#include "link/shift.h"

#include "base/map.h"

#include <string.h>

typedef VECTOR(Bytes) Lines; // without their line feeds

static Lines lines_of(Arena *arena, Bytes text) {
    Lines lines = {0};
    char *at = text.data, *end = at + text.size;
    for (char *feed; (feed = memchr(at, '\n', (size_t)(end - at))); at = feed + 1)
        PUSH(arena, &lines, {at, (size_t)(feed - at)});
    PUSH(arena, &lines, {at, (size_t)(end - at)});
    return lines;
}

static bool are_equal(Bytes left, Bytes right) {
    return left.size == right.size && memcmp(left.data, right.data, left.size) == 0;
}

// A line that is repeated leads to the first of all, at which nothing can resume.
static Map index_lines(Arena *arena, const Lines *lines) {
    Map index = {0};
    EACH(line, lines)
        map_put(arena, &index, line->data, line->size,
                map_get(&index, line->data, line->size) ? lines->items : line);
    return index;
}

static Stretch stretch_of(const Lines sides[2], const size_t first[2], size_t count) {
    Stretch stretch = {.line_count = (uint32_t)count};
    for (EditSide side = BEFORE_EDIT; side <= AFTER_EDIT; side++) {
        const Bytes *lines = sides[side].items, *last = &lines[first[side] + count - 1];
        stretch.offset[side] = (uint32_t)(lines[first[side]].data - lines->data);
        stretch.line[side] = (uint32_t)first[side] + 1;
        stretch.length = (uint32_t)(last->data + last->size + 1 - lines[first[side]].data);
    }
    return stretch;
}

Shift shift_between(Arena *arena, Bytes before, Bytes after) {
    const Lines sides[] = {lines_of(arena, before), lines_of(arena, after)};
    const Bytes *old = sides[BEFORE_EDIT].items, *new = sides[AFTER_EDIT].items;
    Map olds = index_lines(arena, &sides[BEFORE_EDIT]),
        news = index_lines(arena, &sides[AFTER_EDIT]);
    Shift shift = {0};
    size_t old_free = 0, new_free = 0; // the first lines after the last stretch
    for (size_t next = 0; next < sides[AFTER_EDIT].count; next++) {
        const Bytes *match = next ? map_get(&olds, new[next].data, new[next].size) : old;
        if (!match || match < old + old_free || !are_equal(*match, new[next]) ||
            (next && map_get(&news, new[next].data, new[next].size) == new))
            continue;
        size_t from = (size_t)(match - old), to = next, count = 1;
        for (; from > old_free && to > new_free && are_equal(old[from - 1], new[to - 1]); count++)
            from--, to--;
        while (from + count < sides[BEFORE_EDIT].count && to + count < sides[AFTER_EDIT].count &&
               are_equal(old[from + count], new[to + count]))
            count++;
        PUSH(arena, &shift, stretch_of(sides, (size_t[]){from, to}, count));
        old_free = from + count;
        new_free = to + count;
        next = new_free - 1;
    }
    return shift;
}

bool shift_move(const Shift *shift, EditSide from, Location *span) {
    size_t low = 0, high = shift->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (shift->items[middle].offset[from] <= span->offset)
            low = middle + 1;
        else
            high = middle;
    }
    const Stretch *stretch = low ? &shift->items[low - 1] : NULL;
    if (!stretch || span->offset + span->length >= stretch->offset[from] + stretch->length)
        return false;
    span->offset += stretch->offset[!from] - stretch->offset[from];
    if (span->line)
        span->line += stretch->line[!from] - stretch->line[from];
    return true;
}

uint32_t shift_line(const Shift *shift, EditSide from, uint32_t line) {
    EACH(stretch, shift)
        if (line - stretch->line[from] < stretch->line_count)
            return line + stretch->line[!from] - stretch->line[from];
    return 0;
}
