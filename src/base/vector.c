// The growth step behind PUSH, sorting, and vectors of strings.
#include "base/vector.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

void *vector_reserve(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size) {
    if (items && count < *capacity)
        return items;
    *capacity = count ? 2 * count : 4;
    void *larger = arena_allocate(arena, *capacity * item_size);
    return items ? memcpy(larger, items, count * item_size) : larger;
}

void strings_append(Arena *arena, Strings *strings, const char *const *items, size_t count) {
    for (size_t index = 0; index < count; index++)
        PUSH(arena, strings, items[index]);
}

bool strings_contain(const Strings *strings, const char *text) {
    EACH(item, strings)
        if (text_equal(*item, text))
            return true;
    return false;
}

void vector_sort(void *items, size_t count, size_t item_size,
                 int (*compare)(const void *left, const void *right)) {
    if (count)
        qsort(items, count, item_size, compare);
}
