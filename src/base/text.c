// Comparisons on terminated strings, and a builder for long ones.
#include "base/text.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

bool text_equal(const char *left, const char *right) {
    return left && right && strcmp(left, right) == 0;
}

bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text);
    size_t wanted = strlen(suffix);
    return length >= wanted && strcmp(text + length - wanted, suffix) == 0;
}

size_t text_mark_size(const char *text) {
    static const char mark[] = "\xef\xbb\xbf";
    return text_starts_with(text, mark) ? strlen(mark) : 0;
}

bool text_among(const char *word, const char *words) {
    size_t length = strlen(word);
    for (const char *at = length ? strstr(words, word) : NULL; at; at = strstr(at + 1, word))
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

const char *text_counted(Arena *arena, size_t count, const char *noun) {
    return arena_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static bool is_wildcard(char character) {
    return character == '*' || character == '?' || character == '[' || character == '@' ||
           character == '\\';
}

// Nearly every pattern is settled by its plain beginning, which spares it the slow fnmatch.
static bool fits(const char *name, const char *pattern, const char *end) {
    for (; pattern < end && !is_wildcard(*pattern); pattern++, name++)
        if (*pattern != *name)
            return false;
    if (pattern == end)
        return !*name;
    if (*pattern == '*' && pattern + 1 == end)
        return true;
    char rest[128];
    snprintf(rest, sizeof rest, "%.*s", (int)(end - pattern), pattern);
    return fnmatch(rest, name, FNM_EXTMATCH) == 0;
}

bool name_matches(const char *name, const char *patterns) {
    while (*patterns) {
        const char *end = strchrnul(patterns, ' ');
        if (fits(name, patterns, end))
            return true;
        patterns = end + (*end == ' ');
    }
    return false;
}

void builder_append(Arena *arena, Builder *builder, const char *bytes, size_t length) {
    if (builder->count + length >= builder->capacity) {
        builder->capacity = (2 * builder->count) + length + 64; // a large piece is not doubled
        builder->items =
            memcpy(arena_allocate(arena, builder->capacity), builder_text(builder), builder->count);
    }
    if (length)
        memcpy(builder->items + builder->count, bytes, length);
    builder->count += length;
    builder->items[builder->count] = '\0';
}

void builder_format(Arena *arena, Builder *builder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format_list(arena, format, arguments);
    va_end(arguments);
    builder_append(arena, builder, text, strlen(text));
}

const char *builder_text(const Builder *builder) {
    return builder->items ? builder->items : "";
}
