// Builds precompiled headers, and stores with each a record of what it was made from.
//
// The function bodies of system headers are left out, since library code is modelled and never
// read: that makes a layer several times faster to use. A job that needs them says so with
// `library_bodies`.
#include "cuda/parse/layer.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "cuda/parse/arguments.h"
#include "cuda/parse/diagnostics.h"
#include "cuda/parse/searches.h"
#include "cuda/parse/source.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define RECORD "layer"
#define PRECOMPILED "pch"

// Followed by the vocabulary's hashes, and then its searched names, an empty name and
// the layer's notes, each terminated.
typedef struct {
    Digest headers;     // a list of inputs
    Digest precompiled; // the file's name; 0 if the headers have errors
    Digest output;      // a list of inputs, with that file alone
    uint64_t hash_count;
} Record;

// What to build.
typedef struct {
    Digest key;
    Strings arguments;
    const char *text;
    const OwnHeaders *own;
} Recipe;

// Clang would define the flags' macros again after the layer, where a header may have changed them.
// Its driver adds a list of architectures of its own, though, which ours must still replace.
Strings layer_arguments(const Parser *parser, Pass pass, const Layer *layer) {
    Strings shared = arguments_shared(parser, pass), arguments = {0};
    if (!layer)
        return shared;
    EACH(argument, &shared)
        if ((!text_starts_with(*argument, "-D") && !text_starts_with(*argument, "-U")) ||
            text_starts_with(*argument, "-D__CUDA_ARCH_LIST__"))
            PUSH(parser->arena, &arguments, *argument);
    // Clang's own check would refuse a job's extra macros and folders. The record stands in for it.
    APPEND(parser->arena, &arguments, "-Xclang", "-fno-validate-pch", "-include-pch", layer->path);
    return arguments;
}

// Where a header's top folder is absent, that one path stands for all that could be in it.
static bool is_hidden_in(Arena *arena, const Layer *layer, const char *folder, Strings *absent) {
    Map tops = {0}; // each top name -> `folder` if it is there, and otherwise `absent`
    bool hidden = false;
    EACH(name, &layer->vocabulary.searched) {
        size_t length = strcspn(*name, "/");
        if (!map_get(&tops, *name, length)) {
            const char *top = arena_format(arena, "%s/%.*s", folder, (int)length, *name);
            bool there = access(top, F_OK) == 0;
            map_put(arena, &tops, *name, length, there ? (const void *)folder : absent);
            if (!there)
                PUSH(arena, absent, top);
        }
        if (map_get(&tops, *name, length) != folder)
            continue;
        const char *path = arena_format(arena, "%s/%s", folder, *name);
        hidden |= path_is_file(path);
        PUSH(arena, absent, path);
    }
    return hidden;
}

bool layer_is_hidden(Arena *arena, const Layer *layer, const Strings *folders, Strings *absent) {
    bool hidden = false;
    EACH(folder, folders)
        hidden |= is_hidden_in(arena, layer, *folder, absent);
    return hidden;
}

static Digest key_of(const LayerMaker *maker, const Recipe *recipe) {
    const Parser *parser = maker->parser;
    // A layer names its parent by an absolute path, so it is good in one folder only.
    Digest key = digest_text(parser->job->library_bodies, maker->inputs->store.folder);
    key = digest_text(key, libclang_environment(parser->arena));
    EACH(file, &parser->built_in)
        key = digest_bytes(key, file->Contents, file->Length);
    EACH(argument, &recipe->arguments)
        key = digest_text(key, *argument);
    if (recipe->own)
        key = digest_text(key ^ recipe->own->content, arguments_own_macros(parser));
    return digest_text(key, recipe->text);
}

// Returns whether the record is there and current. `layer` has no path if its headers have errors.
static bool load(const LayerMaker *maker, const Recipe *recipe, Layer *layer) {
    const Store *store = &maker->inputs->store;
    Bytes bytes;
    if (!store_read(store, recipe->key, RECORD, &bytes))
        return false;
    const Record *record = (const Record *)bytes.data;
    // Clang knows a header that it has read by its size and time, so those must not change either.
    if (inputs_check(maker->inputs, record->headers) != INPUTS_SAME ||
        (record->output && inputs_check(maker->inputs, record->output) == INPUTS_CHANGED))
        return false;
    *layer = (Layer){.parent = layer->parent, .headers = record->headers};
    uint32_t *hashes = (uint32_t *)(record + 1);
    layer->vocabulary = (Vocabulary){.hashes = {hashes, record->hash_count, record->hash_count}};
    Strings *list = &layer->vocabulary.searched;
    for (const char *name = (const char *)(hashes + record->hash_count);
         name < bytes.data + bytes.size; name += strlen(name) + 1) {
        if (*name)
            PUSH(store->arena, list, name);
        else
            list = &layer->notes;
    }
    if (recipe->own && !recipe->own->is_current(maker->parser, layer))
        return false;
    layer->path = record->precompiled ? store_path(store, record->precompiled, PRECOMPILED) : NULL;
    if (layer->path)
        store_touch_input(store, layer->path);
    return true;
}

static bool save_record(const Store *store, Digest key, Record record, const Layer *layer) {
    const Vocabulary *names = &layer->vocabulary;
    record.hash_count = names->hashes.count;
    Builder bytes = {0};
    builder_append(store->arena, &bytes, (const char *)&record, sizeof record);
    builder_append(store->arena, &bytes, (const char *)names->hashes.items,
                   names->hashes.count * sizeof(uint32_t));
    EACH(name, &names->searched)
        builder_append(store->arena, &bytes, *name, strlen(*name) + 1);
    builder_append(store->arena, &bytes, "", layer->notes.count > 0);
    EACH(note, &layer->notes)
        builder_append(store->arena, &bytes, *note, strlen(*note) + 1);
    return store_write(store, key, RECORD, bytes.items, bytes.count);
}

static bool save_precompiled(Inputs *inputs, CXTranslationUnit parsed, Digest key, Record *record) {
    const Store *store = &inputs->store;
    const char *temporary = store_path(store, key ^ (Digest)getpid(), "tmp");
    if (!libclang_save(parsed, temporary))
        return false;
    record->precompiled = digest_file(temporary);
    Strings output = {0};
    PUSH(store->arena, &output, store_path(store, record->precompiled, PRECOMPILED));
    if (rename(temporary, output.items[0]) != 0) {
        unlink(temporary);
        return false;
    }
    store_touch(output.items[0]);
    record->output = inputs_save(inputs, &output, INT64_MAX);
    return record->output;
}

// The paths that the layer depends on, apart from the headers that it read.
static Strings searched_paths(Parser *parser, Arena *arena, const Layer *layer,
                              const Verdict *verdict) {
    Strings paths = layer->vocabulary.beside;
    // A failure is remembered only until the header that was missing appears.
    if (verdict->missing_header)
        source_search(parser, verdict->errors.items->main.place.path,
                      arena_format(arena, "\"%s", verdict->missing_header + 1), &paths);
    layer_is_hidden(arena, layer, &parser->system_folders, &paths);
    layer_is_hidden(arena, layer, &INSTALLED_FOLDERS, &paths);
    return paths;
}

static CXTranslationUnit parse_headers(const Parser *parser, const Recipe *recipe) {
    const char *path =
        arena_format(parser->arena, BUILT_IN_FOLDER "/%llx.h", (unsigned long long)recipe->key);
    VirtualFiles files = {0};
    virtual_file_add(parser->arena, &files, path, recipe->text);
    unsigned options = CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization;
    // Our models keep their bodies by being constexpr, which C++11 does not let them be.
    bool needs_bodies = parser->job->library_bodies || recipe->own;
    EACH(argument, &recipe->arguments)
        needs_bodies |= text_equal(*argument, "-std=gnu++11") && strstr(recipe->text, PRELUDE_PATH);
    if (!needs_bodies)
        options |= CXTranslationUnit_SkipFunctionBodies;
    if (recipe->own) {
        options |= CXTranslationUnit_DetailedPreprocessingRecord;
        EACH(file, &parser->own)
            PUSH(parser->arena, &files, *file);
    }
    return libclang_parse(parser, path, &recipe->arguments, &files, options);
}

// Returns false if the parse met a header of the user's that had not been read. Clang must have
// each from the parser, both now and when it loads the layer.
static bool build(const LayerMaker *maker, Arena *scratch, const Recipe *recipe) {
    Parser *parser = maker->parser;
    size_t known = parser->own.count;
    int64_t started = inputs_now();
    CXTranslationUnit parsed = parse_headers(parser, recipe);
    if (!parsed)
        return true;
    Inclusions headers = libclang_inclusions(scratch, parsed);
    Layer layer = {.vocabulary = vocabulary_of(scratch, parser, &headers)};
    Verdict verdict = diagnostics_judge(parser, parsed);
    bool is_usable = !verdict.reason;
    if (recipe->own)
        is_usable &= recipe->own->describe(parser, parsed, &layer.notes) && !verdict.warnings.count;
    Strings paths = recipe->own ? searches_made(parser, parsed, NULL)
                                : searched_paths(parser, scratch, &layer, &verdict);
    EACH(header, &headers)
        PUSH(scratch, &paths, header->path);
    Inputs inputs = {.store = {scratch, maker->inputs->store.folder}};
    bool is_final = parser->own.count == known;
    Record record = {.headers = is_final ? inputs_save(&inputs, &paths, started) : 0};
    store_trim(&inputs.store, STORE_LIMIT);
    if (record.headers && (!is_usable || save_precompiled(&inputs, parsed, recipe->key, &record)))
        save_record(&inputs.store, recipe->key, record, &layer);
    clang_disposeTranslationUnit(parsed);
    return is_final;
}

static bool load_afresh(const LayerMaker *maker, const Recipe *recipe, Layer *layer) {
    *maker->inputs = (Inputs){.store = maker->inputs->store};
    return load(maker, recipe, layer);
}

const Layer *layer_get(const LayerMaker *maker, const Layer *parent, const char *text,
                       const OwnHeaders *own) {
    Parser *parser = maker->parser;
    Recipe recipe = {0, layer_arguments(parser, maker->pass, parent), text, own};
    if (own)
        arguments_add_project(parser, own->is_first, &recipe.arguments);
    recipe.key = key_of(maker, &recipe);
    Layer *layer = NEW(parser->arena, Layer);
    layer->parent = parent;
    int lock = load(maker, &recipe, layer) ? -1 : store_lock(&maker->inputs->store, recipe.key);
    if (lock >= 0) {
        // Another process may have built it while this one waited.
        if (!load_afresh(maker, &recipe, layer)) {
            double started = cpu_seconds();
            Arena *scratch = arena_create();
            while (!build(maker, scratch, &recipe))
                continue;
            arena_destroy(scratch);
            parser->precompile_seconds += cpu_seconds() - started;
            load_afresh(maker, &recipe, layer);
        }
        close(lock);
    }
    return layer->path ? layer : NULL;
}
