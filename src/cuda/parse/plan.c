// Stacks layers for as many of a file's headers as can safely be parsed ahead of it.
#include "cuda/parse/plan.h"

#include "base/text.h"
#include "cuda/parse/cores.h"

#include <stdlib.h>
#include <string.h>

#define NO_CONFLICT SIZE_MAX

enum {
    // The first library headers get a layer each, since many files begin alike and most of a
    // library comes in with the first of its headers.
    SINGLE_LAYERS = 2,
    MOST_LEFT_BEHIND = 3, // each has been precompiled in vain
};

static bool first_defines(const Layer *layer, const char *name) {
    for (const Layer *below = layer->parent; below; below = below->parent)
        if (vocabulary_has(&below->vocabulary, NAME_DEFINED, name))
            return false;
    return vocabulary_has(&layer->vocabulary, NAME_DEFINED, name);
}

// Whether the step must not come before the layer's headers: it sets a macro that they would not
// see, or uses one of theirs too soon.
static bool interferes(const Hoist *hoist, const Step *step) {
    const Vocabulary *vocabulary = &hoist->layer->vocabulary;
    if (step->kind == STEP_MACRO_USED)
        return first_defines(hoist->layer, step->name) &&
               !macros_restore(&hoist->given, step->name);
    if (step->kind != STEP_MACRO_SET && step->kind != STEP_FUNCTION_MACRO_SET)
        return false;
    NameKind kind = step->kind == STEP_MACRO_SET ? NAME_MENTIONED : NAME_CALLED;
    return vocabulary_has(vocabulary, kind, step->name) ||
           map_get_string(&hoist->given.words, step->name);
}

// The first step that makes moving the hoist's headers unsafe; or the end, if one never comes. The
// macros that it was given must all come before its first header.
static size_t find_conflict(Arena *arena, const Hoist *hoist, const Outline *outline) {
    Map awaited = {0};
    EACH(name, &hoist->headers)
        map_put_string(arena, &awaited, *name, *name);
    size_t left = hoist->headers.count, given = 0;
    for (size_t index = 0; index < outline->count && left; index++) {
        const Step *step = &outline->items[index];
        if (step->offset && macros_are_given(&hoist->given, step))
            given++;
        else if (interferes(hoist, step))
            return index;
        if (step->kind < STEP_MACRO_SET && map_get_string(&awaited, step->name)) {
            if (given != hoist->given.steps.count)
                return index;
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

// The headers in one folder mostly fail for one reason, and each attempt may take seconds.
static bool is_left_behind(const Plan *plan, const char *name) {
    size_t folder = strcspn(name, "/") + 1;
    EACH(left, &plan->left_behind)
        if (strncmp(*left, name, folder) == 0)
            return true;
    return false;
}

// The headers of a kind, before step `limit`, that the plan lacks. Standard headers may come in any
// order, so they are sorted for more files to share them. Only a header that needs nothing of
// another may pass one that was left behind.
static Strings headers_before(const Parser *parser, const Plan *plan, const Outline *outline,
                              StepKind kind, size_t limit) {
    Strings names = {0};
    for (size_t index = 0; index < limit; index++) {
        const char *name = outline->items[index].name;
        if (outline->items[index].kind != kind || strings_contain(&names, name) ||
            strings_contain(&plan->held, name) || is_left_behind(plan, name) ||
            vocabulary_has(&plan->prelude->vocabulary, NAME_OF_FILE, name))
            continue;
        if (kind == STEP_STANDARD_HEADER || !plan->left_behind.count ||
            cores_may_precede(parser, name))
            PUSH(parser->arena, &names, name);
    }
    if (kind == STEP_STANDARD_HEADER)
        SORT(&names, alphabetical);
    return names;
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

// How many steps come before the first of the headers, or before any library's if that is NULL.
static size_t steps_before(const Outline *outline, const Strings *headers) {
    EACH(step, outline)
        if (headers ? step->kind < STEP_MACRO_SET && strings_contain(headers, step->name)
                    : step->kind == STEP_LIBRARY_HEADER)
            return (size_t)(step - outline->items);
    return 0;
}

// Sets the hoist's layer, and its macros from the first `count` steps. Only a layer built without
// them tells which they are.
static void find_layer(const LayerMaker *maker, const Layer *parent, const Strings *names,
                       const Outline *outline, size_t count, Hoist *hoist) {
    Builder includes = {0};
    EACH(name, names)
        builder_format(maker->parser->arena, &includes, "#include <%s>\n", *name);
    hoist->given = (GivenMacros){0};
    for (const char *text = includes.items, *last = NULL; !text_equal(text, last);) {
        hoist->layer = layer_get(maker, parent, text, NULL);
        if (!hoist->layer)
            return;
        last = text;
        text = macros_give(maker->parser, &hoist->given, &hoist->layer->vocabulary, outline, count,
                           includes.items);
    }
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

// Adds a layer for each core of one header. False if none is left, or if one cannot be added.
static bool add_cores(const LayerMaker *maker, Plan *plan, const Outline *outline) {
    Parser *parser = maker->parser;
    Strings cores = {0};
    Hoist hoist = {0};
    EACH(step, outline) {
        if (step->kind != STEP_LIBRARY_HEADER)
            continue;
        Strings own = cores_of(parser, step->name, &plan->held);
        if (cores_come_first(&own, &cores)) {
            cores = own;
            hoist.headers = (Strings){(const char **)&step->name, 1, 1};
        }
        if (!cores_may_precede(parser, step->name))
            break;
    }
    EACH(core, &cores) {
        find_layer(maker, plan->top, &STRINGS(*core), outline, steps_before(outline, NULL), &hoist);
        if (!hoist.layer)
            PUSH(parser->arena, &plan->left_behind, *core);
        if (!hoist.layer || find_conflict(parser->arena, &hoist, outline) != NO_CONFLICT ||
            !stack(maker, plan, hoist, &STRINGS(*core)))
            return false;
    }
    return cores.count;
}

// Adds a layer with as many headers of a kind as come before any conflict, or with only the first.
// False if it cannot.
static bool add_hoist(const LayerMaker *maker, Plan *plan, const Outline *outline, StepKind kind,
                      bool is_single) {
    Arena *arena = maker->parser->arena;
    Hoist hoist = {0};
    for (size_t limit = outline->count; limit != NO_CONFLICT;
         limit = find_conflict(arena, &hoist, outline)) {
        hoist.headers = headers_before(maker->parser, plan, outline, kind, limit);
        if (is_single && hoist.headers.count)
            hoist.headers.count = 1;
        if (!hoist.headers.count)
            return false;
        find_layer(maker, plan->top, &hoist.headers, outline, steps_before(outline, &hoist.headers),
                   &hoist);
        if (!hoist.layer)
            return false;
    }
    return stack(maker, plan, hoist, &hoist.headers);
}

// A header that cannot be precompiled is left for the file to parse. False once none is left.
static bool add_library(const LayerMaker *maker, Plan *plan, const Outline *outline) {
    Strings names =
        headers_before(maker->parser, plan, outline, STEP_LIBRARY_HEADER, outline->count);
    if (!names.count)
        return false;
    bool takes_many = plan->hoists.count >= SINGLE_LAYERS && names.count > 1;
    if (!(takes_many && add_hoist(maker, plan, outline, STEP_LIBRARY_HEADER, false)) &&
        !add_hoist(maker, plan, outline, STEP_LIBRARY_HEADER, true))
        PUSH(maker->parser->arena, &plan->left_behind, names.items[0]);
    return true;
}

Plan plan_make(const LayerMaker *maker, const Outline *outline) {
    const Layer *prelude =
        adopt(maker, layer_get(maker, NULL, "#include \"" PRELUDE_PATH "\"\n", NULL));
    Plan plan = {.prelude = prelude, .top = prelude};
    if (!prelude)
        return plan;
    while (add_cores(maker, &plan, outline))
        continue;
    while (plan.left_behind.count < MOST_LEFT_BEHIND && add_library(maker, &plan, outline))
        continue;
    while (add_hoist(maker, &plan, outline, STEP_STANDARD_HEADER, false))
        continue;
    return plan;
}
