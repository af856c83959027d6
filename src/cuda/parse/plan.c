// Stacks layers for as many of a file's headers as can safely be parsed ahead of it.
#include "cuda/parse/plan.h"

#include "base/scan.h"
#include "base/text.h"
#include "cuda/parse/arguments.h"
#include "cuda/parse/cores.h"

#include <stdlib.h>
#include <string.h>

#define NO_CONFLICT SIZE_MAX

enum {
    // The first library headers get a layer each, since many files begin alike and most of a
    // library comes in with the first of its headers.
    SINGLE_LAYERS = 2,
};

static bool first_defines(const Layer *layer, const char *name) {
    for (const Layer *below = layer->parent; below; below = below->parent)
        if (vocabulary_has(&below->vocabulary, NAME_DEFINED, name))
            return false;
    return vocabulary_has(&layer->vocabulary, NAME_DEFINED, name);
}

// Whether the step must not come before the layer's headers: it sets a macro that they would not
// see, or uses one of theirs too soon.
static bool interferes(const Layer *layer, const Step *step) {
    switch (step->kind) {
    case STEP_MACRO_SET:
        return vocabulary_has(&layer->vocabulary, NAME_MENTIONED, step->name);
    case STEP_FUNCTION_MACRO_SET:
        return vocabulary_has(&layer->vocabulary, NAME_CALLED, step->name);
    case STEP_MACRO_USED:
        return first_defines(layer, step->name);
    default:
        return false;
    }
}

// The first step that makes moving the hoist's headers unsafe; or the end, if one never comes.
static size_t find_conflict(Arena *arena, const Hoist *hoist, const Outline *outline) {
    Map awaited = {0};
    EACH(name, &hoist->headers)
        map_put_string(arena, &awaited, *name, *name);
    size_t left = hoist->headers.count;
    for (size_t index = 0; index < outline->count && left; index++) {
        const Step *step = &outline->items[index];
        if (interferes(hoist->layer, step))
            return index;
        if (step->kind < STEP_MACRO_SET && map_get_string(&awaited, step->name)) {
            map_put_string(arena, &awaited, step->name, NULL);
            left--;
        }
    }
    return left ? outline->count : NO_CONFLICT;
}

bool plan_suits(Arena *arena, const Plan *plan, const Outline *outline) {
    EACH(hoist, &plan->hoists)
        if (find_conflict(arena, hoist, outline) != NO_CONFLICT)
            return false;
    return true;
}

bool plan_passes_code(const Plan *plan, const Outline *guess) {
    Map passed = {0};
    Arena *scratch = arena_create();
    for (size_t index = 0; index < guess->count && guess->items[index].kind != STEP_CODE; index++)
        if (guess->items[index].kind < STEP_MACRO_SET)
            map_add_string(scratch, &passed, guess->items[index].name);
    bool passes = false;
    EACH(hoist, &plan->hoists)
        EACH(name, &hoist->headers)
            passes |= !map_get_string(&passed, *name);
    arena_destroy(scratch);
    return passes;
}

static int alphabetical(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

// The headers of a kind, before step `limit`, that the plan lacks. Standard headers may come in any
// order, so they are sorted for more files to share them.
static Strings headers_before(Arena *arena, const Plan *plan, const Outline *outline, StepKind kind,
                              size_t limit) {
    Strings names = {0};
    Map seen = {0};
    EACH(name, &plan->held)
        map_put_string(arena, &seen, *name, *name);
    for (size_t index = 0; index < limit; index++) {
        const char *name = outline->items[index].name;
        if (outline->items[index].kind != kind || map_get_string(&seen, name) ||
            vocabulary_has(&plan->prelude->vocabulary, NAME_OF_FILE, name))
            continue;
        map_put_string(arena, &seen, name, name);
        PUSH(arena, &names, name);
    }
    if (names.items && kind == STEP_STANDARD_HEADER)
        qsort(names.items, names.count, sizeof *names.items, alphabetical);
    return names;
}

// The job's directives for those of its macros that the layer mentions, or that such a macro's
// replacement does. `wanted` keeps their names from one call to the next.
static const char *macros_mentioned(const Parser *parser, const Layer *layer, Map *wanted) {
    Arena *arena = parser->arena;
    for (;;) {
        size_t known = wanted->count;
        Builder text = {0};
        Lexer lexer = lexer_over(arguments_own_macros(parser));
        for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
            if (token.kind != TOKEN_DIRECTIVE || token_is(lexer_next(&lexer), "pragma"))
                continue;
            const char *name = token_text(arena, lexer_next(&lexer));
            if (!map_get_string(wanted, name) &&
                !vocabulary_has(&layer->vocabulary, NAME_MENTIONED, name))
                continue;
            map_add_string(arena, wanted, name);
            while (lexer.in_directive)
                map_add_string(arena, wanted, token_text(arena, lexer_next(&lexer)));
            builder_format(arena, &text, "%.*s\n", (int)(lexer.at - token.text), token.text);
        }
        if (wanted->count == known)
            return builder_text(&text);
    }
}

// A project's own header may hide one that the layer read.
static const Layer *adopt(const LayerMaker *maker, const Layer *layer) {
    Parser *parser = maker->parser;
    Strings absent = {0};
    if (!layer || layer_is_hidden(parser->arena, layer, &parser->user_folders, &absent))
        return NULL;
    PUSH(parser->arena, &parser->inputs, inputs_path(maker->inputs, layer->headers));
    if (absent.count) {
        Digest list = inputs_save(maker->inputs, &absent, INT64_MAX);
        PUSH(parser->arena, &parser->inputs, inputs_path(maker->inputs, list));
    }
    return layer;
}

// Built with only those of the job's own macros that the headers turn out to mention, to be shared.
static const Layer *layer_for(const LayerMaker *maker, const Layer *parent, const Strings *names) {
    Arena *arena = maker->parser->arena;
    Builder includes = {0};
    EACH(name, names)
        builder_format(arena, &includes, "#include <%s>\n", *name);
    const Layer *layer = layer_get(maker, parent, builder_text(&includes), NULL);
    Map wanted = {0};
    for (const char *given = "", *macros; layer; given = macros) {
        macros = macros_mentioned(maker->parser, layer, &wanted);
        if (text_equal(macros, given))
            break;
        layer = layer_get(
            maker, parent,
            arena_format(arena, "#pragma clang system_header\n%s%s", macros, includes.items), NULL);
    }
    return layer;
}

static bool stack(const LayerMaker *maker, Plan *plan, Hoist hoist, const Strings *held) {
    Arena *arena = maker->parser->arena;
    if (!adopt(maker, hoist.layer))
        return false;
    PUSH(arena, &plan->hoists, hoist);
    strings_append(arena, &plan->held, held->items, held->count);
    plan->top = hoist.layer;
    return true;
}

// Adds a layer for each core of the header that has the most.
static void add_cores(const LayerMaker *maker, Plan *plan, const Outline *outline) {
    Parser *parser = maker->parser;
    Strings cores = {0};
    Hoist hoist = {0};
    EACH(step, outline) {
        if (step->kind != STEP_LIBRARY_HEADER)
            continue;
        Strings own = cores_of(parser, step->name);
        if (own.count > cores.count) {
            cores = own;
            hoist.headers = (Strings){(const char **)&step->name, 1, 1};
        }
        if (!cores_may_precede(parser, step->name))
            break;
    }
    EACH(core, &cores) {
        hoist.layer = layer_for(maker, plan->top, &STRINGS(*core));
        if (!hoist.layer || find_conflict(parser->arena, &hoist, outline) != NO_CONFLICT ||
            !stack(maker, plan, hoist, &STRINGS(*core)))
            return;
    }
}

// Adds a layer with as many headers of a kind as come before any conflict. False if none do.
static bool add_hoist(const LayerMaker *maker, Plan *plan, const Outline *outline, StepKind kind) {
    Arena *arena = maker->parser->arena;
    Hoist hoist = {0};
    for (size_t limit = outline->count; limit != NO_CONFLICT;
         limit = find_conflict(arena, &hoist, outline)) {
        hoist.headers = headers_before(arena, plan, outline, kind, limit);
        if (kind == STEP_LIBRARY_HEADER && plan->hoists.count < SINGLE_LAYERS &&
            hoist.headers.count)
            hoist.headers.count = 1;
        hoist.layer = hoist.headers.count ? layer_for(maker, plan->top, &hoist.headers) : NULL;
        if (!hoist.layer)
            return false;
    }
    return stack(maker, plan, hoist, &hoist.headers);
}

Plan plan_make(const LayerMaker *maker, const Outline *outline) {
    const Layer *prelude =
        adopt(maker, layer_get(maker, NULL, "#include \"" PRELUDE_PATH "\"\n", NULL));
    Plan plan = {.prelude = prelude, .top = prelude};
    if (prelude)
        add_cores(maker, &plan, outline);
    for (StepKind kind = STEP_LIBRARY_HEADER; prelude && kind <= STEP_STANDARD_HEADER;)
        kind += !add_hoist(maker, &plan, outline, kind);
    return plan;
}
