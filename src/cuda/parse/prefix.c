// Cuts a file's lead into layers. The file still includes each header, and its guard makes that a
// no-op. Whatever else the lead does before a header must therefore make no difference to it.
#include "cuda/parse/prefix.h"

#include "cuda/parse/arguments.h"
#include "cuda/parse/declarations.h"
#include "cuda/parse/lead.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST_LAYER = 16 << 10, // bytes of text; less is parsed as fast as it is loaded
    NOTES_FORMAT = 2,          // change this with the notes, or with the index that they hold
};

// A layer's notes each begin with one of these.
enum {
    NOTE_HEADER = 'h',
    NOTE_TEXT = 't', // the digest of the headers
    NOTE_INDEX = 'i',
    NOTE_STEP = '0', // plus its StepKind; then its offset and name
};

static Digest digest_headers(Parser *parser, Digest digest, const Strings *paths) {
    EACH(path, paths) {
        const Source *source = source_read(parser, *path);
        digest = source ? digest_bytes(digest, source->seen.data, source->seen.size) : 0;
    }
    return digest;
}

static const char *text_note(Parser *parser, const Strings *headers) {
    return arena_format(parser->arena, "%c%" PRIx64, NOTE_TEXT, digest_headers(parser, 0, headers));
}

static Strings notes_of_kind(Arena *arena, const Layer *layer, char kind) {
    Strings chosen = {0};
    EACH(note, &layer->notes)
        if (**note == kind)
            PUSH(arena, &chosen, *note + 1);
    return chosen;
}

static bool describe(Parser *parser, CXTranslationUnit parsed, Strings *notes) {
    Arena *arena = parser->arena;
    Strings headers = {0};
    Inclusions inclusions = libclang_inclusions(arena, parsed);
    bool searches_on = false; // #include_next depends on the folder that a header was found in
    EACH(inclusion, &inclusions) {
        const char *path = source_normal_path(arena, inclusion->path);
        const Source *source = inclusion->is_system ? NULL : source_read(parser, path);
        if (!source)
            continue;
        searches_on |= strstr(source->text.data, "include_next") != NULL;
        PUSH(arena, &headers, source->path);
        PUSH(arena, notes, arena_format(arena, "%c%s", NOTE_HEADER, source->path));
    }
    PUSH(arena, notes, text_note(parser, &headers));
    Outline steps = outline_record(arena, parsed);
    EACH(step, &steps)
        PUSH(arena, notes,
             arena_format(arena, "%c%u %s", NOTE_STEP + step->kind, step->offset, step->name));
    const char *index = searches_on ? NULL : declarations_index(arena, parsed);
    if (index)
        PUSH(arena, notes, arena_format(arena, "%c%s", NOTE_INDEX, index));
    return index;
}

// The key covers the headers that were guessed. This covers any others.
static bool is_current(Parser *parser, const Layer *layer) {
    Strings headers = notes_of_kind(parser->arena, layer, NOTE_HEADER);
    return strings_contain(&layer->notes, text_note(parser, &headers));
}

static bool is_precompiled(const Plan *plan, const char *name) {
    const Vocabulary *prelude = &plan->prelude->vocabulary;
    return strings_contain(&plan->held, name) || (vocabulary_has(prelude, NAME_OF_FILE, name) &&
                                                  strings_contain(&prelude->searched, name));
}

// The text of the items from `first` on.
static const char *includes_of(Arena *arena, const Plan *plan, const Lead *items, size_t first) {
    Builder text = {0};
    EACH(item, items) {
        if (item->first < first)
            continue;
        if (item->kind == LEAD_USING)
            builder_format(arena, &text, "%s\n", item->name);
        if (item->kind == LEAD_OWN_HEADER)
            builder_format(arena, &text, "#include \"%s\"\n", item->name);
        if (item->kind == LEAD_SYSTEM_HEADER && !is_precompiled(plan, item->name))
            builder_format(arena, &text, "#include <%s>\n", item->name);
    }
    return builder_text(&text);
}

// Whether the layer, or one below it, could tell that the items have not come before it.
static bool misses_macro(const Parser *parser, const Layer *layer, const Lead *items) {
    const char *flags = arguments_own_macros(parser);
    EACH(item, items) {
        if (item->kind != LEAD_MACRO_SET)
            continue;
        for (const Layer *each = layer; each; each = each->parent)
            if (vocabulary_has(&each->vocabulary, NAME_MENTIONED, item->name))
                return true;
        if (strstr(flags, item->name))
            return true;
    }
    return false;
}

// Whether the items could tell that the layer has come before them.
static bool comes_too_soon(const Layer *layer, const Strings *headers, const Lead *items) {
    EACH(item, items)
        if ((item->kind == LEAD_OPENED && strings_contain(headers, item->name)) ||
            (item->kind == LEAD_MACRO_TESTED &&
             vocabulary_has(&layer->vocabulary, NAME_DEFINED, item->name)))
            return true;
    return false;
}

// The system headers that the layer's text leaves out take their places among its steps.
static void add_steps(Arena *arena, Prefix *prefix, const Lead *items) {
    const LeadItem *next = items->items, *end = next + items->count;
    EACH(note, &prefix->top->notes) {
        if (**note < NOTE_STEP || **note > NOTE_STEP + STEP_MACRO_USED)
            continue;
        char *end_of_offset = NULL;
        Step step = {.kind = (StepKind)(**note - NOTE_STEP),
                     .offset = (unsigned)strtoul(*note + 1, &end_of_offset, 10)};
        step.name = end_of_offset + 1;
        const LeadItem *header = next;
        while (header < end && header->kind != LEAD_OWN_HEADER)
            header++;
        for (; header < end && next <= header && text_equal(header->name, step.name); next++)
            if (next->kind == LEAD_SYSTEM_HEADER)
                PUSH(arena, &prefix->steps, {.kind = STEP_LIBRARY_HEADER, .name = next->name});
        PUSH(arena, &prefix->steps, step);
    }
}

// Adds a layer for the items from the lead's `first` on, or returns false.
static bool add_layer(const LayerMaker *maker, const Plan *plan, Prefix *prefix, Lead items,
                      size_t first) {
    Parser *parser = maker->parser;
    Arena *arena = parser->arena;
    const Layer *parent = prefix->top ? prefix->top : plan->top;
    const LeadItem *last = &items.items[items.count - 1];
    if (misses_macro(parser, parent, &items))
        return false;
    OwnHeaders own = {.is_first = !prefix->top,
                      .content = last->content + NOTES_FORMAT,
                      .describe = describe,
                      .is_current = is_current};
    const char *text =
        declarations_enclose(arena, prefix->indices.count, includes_of(arena, plan, &items, first));
    const Layer *layer = layer_get(maker, parent, text, &own);
    Strings headers = layer ? notes_of_kind(arena, layer, NOTE_HEADER) : (Strings){0};
    if (!layer || misses_macro(parser, layer, &items) || comes_too_soon(layer, &headers, &items))
        return false;
    PUSH(arena, &parser->inputs, inputs_path(maker->inputs, layer->headers));
    prefix->top = layer;
    prefix->has_system_header |= strstr(text, "#include <") != NULL;
    prefix->offset = last->offset;
    prefix->text = digest_headers(parser, prefix->text, &headers);
    strings_append(arena, &prefix->headers, headers.items, headers.count);
    Strings index = notes_of_kind(arena, layer, NOTE_INDEX);
    strings_append(arena, &prefix->indices, index.items, index.count);
    for (; items.items->first < first; items.count--)
        items.items++;
    add_steps(arena, prefix, &items);
    return true;
}

// A layer ends at the header that gives it most of the text that is left. That is likely to be the
// project's common header, and what follows it to vary from file to file.
Prefix prefix_make(const LayerMaker *maker, const Plan *plan, const Outline *guess) {
    Parser *parser = maker->parser;
    Prefix prefix = {0};
    if (!plan->top || parser->job->language == LANGUAGE_C || parser->job->library_bodies)
        return prefix;
    Lead lead = lead_read(parser, guess);
    size_t left = 0, gathered = 0, first = 0;
    EACH(item, &lead)
        left += item->bytes;
    for (size_t index = 0; index < lead.count; index++) {
        gathered += lead.items[index].bytes;
        left -= lead.items[index].bytes;
        if (gathered < SMALLEST_LAYER || gathered < left)
            continue;
        if (!add_layer(maker, plan, &prefix, lead_up_to(parser->arena, &lead, index), first))
            break;
        first = index + 1;
        gathered = 0;
    }
    return prefix;
}

bool prefix_is_current(Parser *parser, const Prefix *prefix) {
    return digest_headers(parser, 0, &prefix->headers) == prefix->text;
}
