// Growable arrays in an arena. A zeroed vector is empty. Growing moves the items.
//
//     typedef VECTOR(int) Numbers;
//     Numbers numbers = {0};
//     PUSH(arena, &numbers, 7);
//     EACH(number, &numbers) total += *number;
#pragma once

#include "base/arena.h"

#include <stdbool.h>

#define VECTOR(Type)                                                                               \
    struct {                                                                                       \
        __typeof__(Type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

typedef VECTOR(const char *) Strings;

// Returns `items`, or a larger copy if one more would not fit.
void *vector_reserve(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

// The item is evaluated first, so computing it may itself push to the vector.
#define PUSH(arena, vector, ...)                                                                   \
    do {                                                                                           \
        __typeof__(*(vector)->items) pushed_item = __VA_ARGS__;                                    \
        (vector)->items = vector_reserve(arena, (vector)->items, (vector)->count,                  \
                                         &(vector)->capacity, sizeof pushed_item);                 \
        (vector)->items[(vector)->count++] = pushed_item;                                          \
    } while (0)

// Declares `item` as a pointer to each item in turn. The loop must not push to the vector.
#define EACH(item, vector)                                                                         \
    for (__typeof__(*(vector)->items) *(item) = (vector)->items;                                   \
         (item) && (item) < (vector)->items + (vector)->count; (item)++)

#define SORT(vector, compare)                                                                      \
    vector_sort((vector)->items, (vector)->count, sizeof *(vector)->items, compare)

// Like qsort, but `items` may be NULL.
void vector_sort(void *items, size_t count, size_t item_size,
                 int (*compare)(const void *left, const void *right));

// A Strings value that lasts until the end of its block: STRINGS("git", "init").
#define STRINGS(...)                                                                               \
    ((Strings){.items = (const char *[]){__VA_ARGS__},                                             \
               .count = sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *)})

// Appends strings to a vector of them: APPEND(arena, &command.arguments, "-o", path).
#define APPEND(arena, strings, ...)                                                                \
    strings_append(arena, strings, (const char *[]){__VA_ARGS__},                                  \
                   sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *))

void strings_append(Arena *arena, Strings *strings, const char *const *items, size_t count);
bool strings_contain(const Strings *strings, const char *text);
