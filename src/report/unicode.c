// Measures and cleans text, a UTF-8 character at a time.
#include "report/unicode.h"

#include "base/text.h"

#include <stdint.h>
#include <string.h>
#include <wchar.h>

#define TAB "    "
#define REPLACEMENT_TEXT "\xef\xbf\xbd"

enum {
    REPLACEMENT = 0xfffd
};

typedef struct {
    uint32_t code;
    size_t size;
} Character;

static Character decode(const char *text, size_t left) {
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const Character invalid = {REPLACEMENT, 1};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return (Character){bytes[0], 1};
    size_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || size > left)
        return invalid;
    uint32_t code = bytes[0] & (0x7fU >> size);
    for (size_t index = 1; index < size; index++) {
        if ((bytes[index] & 0xc0) != 0x80)
            return invalid;
        code = code << 6 | (bytes[index] & 0x3f);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least[size] || code > 0x10ffff || surrogate ? invalid : (Character){code, size};
}

static size_t length_of(Character character, TextUnit unit) {
    if (unit == UNIT_BYTES)
        return character.size;
    if (unit == UNIT_UTF16)
        return character.code > 0xffff ? 2 : 1;
    if (unit == UNIT_CHARACTERS)
        return 1;
    int cells = character.code == '\t' ? (int)strlen(TAB) : wcwidth((wchar_t)character.code);
    return cells < 0 ? 1 : (size_t)cells;
}

size_t unicode_length(const char *text, size_t size, TextUnit unit) {
    size_t length = 0;
    for (size_t at = 0; at < size;) {
        Character character = decode(text + at, size - at);
        length += length_of(character, unit);
        at += character.size;
    }
    return length;
}

size_t unicode_skip(const char *text, size_t size, size_t characters) {
    size_t at = 0;
    for (; at < size && characters; characters--)
        at += decode(text + at, size - at).size;
    return at;
}

// Control characters, and those that reverse the direction of text.
static bool is_command(uint32_t code) {
    return code < ' ' || (code >= 0x7f && code < 0xa0) || (code >= 0x202a && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static const char *cleaned(Arena *arena, const char *text, bool for_terminal) {
    Builder output = {0};
    for (const char *end = strchr(text, '\0'); text < end;) {
        Character character = decode(text, (size_t)(end - text));
        if (for_terminal && character.code == '\t')
            builder_append(arena, &output, TAB, strlen(TAB));
        else if (character.code == REPLACEMENT || (for_terminal && is_command(character.code)))
            builder_append(arena, &output, REPLACEMENT_TEXT, strlen(REPLACEMENT_TEXT));
        else
            builder_append(arena, &output, text, character.size);
        text += character.size;
    }
    return builder_text(&output);
}

const char *unicode_valid(Arena *arena, const char *text) {
    return cleaned(arena, text, false);
}

const char *unicode_printable(Arena *arena, const char *text) {
    return cleaned(arena, text, true);
}
