// Asks addr2line about each distinct address once.
#include "confirm/trace.h"

#include "base/map.h"
#include "base/process.h"
#include "base/text.h"
#include "project/words.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_ADDRESS = 4 // among the words of a line
};

typedef VECTOR(Strings) Lines;

// addr2line repeats an address, then prints "file:line" for it and for each caller that inlined it.
static void read_places(Arena *arena, const char *answer, const Map *places) {
    Strings lines = words_of_list(arena, answer, "\n");
    Places *current = NULL;
    EACH(line, &lines) {
        const char *colon = strrchr(*line, ':');
        int number = colon ? (int)strtol(colon + 1, NULL, 10) : 0;
        if (!colon)
            current = map_get_string(places, *line + strspn(*line, "0x"));
        else if (current && number)
            PUSH(arena, current, {arena_substring(arena, *line, (size_t)(colon - *line)), number});
    }
}

// From each address to its Places.
static Map locate(Arena *arena, const Lines *lines, const char *executable) {
    Map places = {0};
    Builder question = {0};
    EACH(words, lines)
        for (size_t index = FIRST_ADDRESS; index < words->count; index++)
            if (!map_get_string(&places, words->items[index])) {
                map_put_string(arena, &places, words->items[index], NEW(arena, Places));
                builder_format(arena, &question, "%s\n", words->items[index]);
            }
    Command command = {
        .arguments = STRINGS("addr2line", "--addresses", "--inlines", "--exe", executable),
        .input = builder_text(&question),
    };
    if (question.count)
        read_places(arena, process_run(arena, &command).output.data, &places);
    return places;
}

Trace trace_read(Arena *arena, const char *log, const char *executable) {
    Trace trace = {0};
    Bytes text;
    if (!file_read(arena, log, &text))
        return trace;
    Strings texts = words_of_list(arena, text.data, "\n");
    Lines lines = {0};
    EACH(line, &texts)
        PUSH(arena, &lines, words_of_list(arena, *line, " "));
    Map places = locate(arena, &lines, executable);
    EACH(words, &lines) {
        if (words->count < FIRST_ADDRESS)
            continue;
        TraceEvent event = {
            .kind = words->items[0],
            .name = words->items[1],
            .status = (int)strtol(words->items[2], NULL, 10),
            .status_name = text_equal(words->items[3], "-") ? NULL : words->items[3],
        };
        for (size_t index = FIRST_ADDRESS; index < words->count; index++) {
            const Places *found = map_get_string(&places, words->items[index]);
            EACH(place, found) {
                PUSH(arena, &event.stack, *place);
                PUSH(arena, &event.addresses, words->items[index]);
            }
        }
        PUSH(arena, &trace, event);
    }
    return trace;
}
