// Reads compile_commands.json as CMake, Meson and bear write it.
#include "project/database.h"

#include "base/path.h"
#include "base/text.h"
#include "project/json_file.h"
#include "project/source_file.h"
#include "project/words.h"

#include <malloc.h>
#include <string.h>

typedef struct {
    Arena *arena;
    Database *database;
    Map resolved_folders;
} Reader;

// Resolving each folder once, and not each file, keeps a large database quick to open.
static const char *resolve_folder(Reader *reader, const char *base, const char *folder) {
    Arena *arena = reader->arena;
    if (folder[0] != '/')
        folder = arena_format(arena, "%s/%s", base, folder);
    const char *resolved = map_get_string(&reader->resolved_folders, folder);
    if (!resolved) {
        resolved = path_resolve(arena, "/", folder);
        map_put_string(arena, &reader->resolved_folders, folder, resolved);
    }
    return resolved;
}

static Strings words_of_entry(Arena *arena, const cJSON *item) {
    const cJSON *arguments = json_member(item, "arguments");
    const char *command = json_string(item, "command");
    if (!cJSON_IsArray(arguments))
        return words_of_command(arena, command ? command : "");
    Strings words = {0};
    JSON_EACH(word, arguments) {
        if (!cJSON_IsString(word))
            return (Strings){0};
        PUSH(arena, &words, arena_string(arena, word->valuestring));
    }
    return words;
}

// Launchers (ccache, `cmake -E env A=1`) come before the compiler. Unless that is nvcc, which one
// it is does not matter, and the words before the flags pass for input files.
static size_t compiler_position(const Strings *words) {
    for (size_t index = 0; index < words->count; index++)
        if (text_equal(path_name(words->items[index]), "nvcc"))
            return index;
    return 0;
}

static void index_by_folder(Arena *arena, Map *map, const Entry *entry) {
    for (size_t length = strlen(entry->path); length--;) {
        if (entry->path[length] != '/')
            continue;
        if (map_get(map, entry->path, length))
            return;
        map_put(arena, map, entry->path, length, entry);
    }
}

// A file may be compiled several times, and bear also records the host compiler that nvcc starts.
static void add_entry(Reader *reader, Entry added, const char *product) {
    Database *database = reader->database;
    Entry *known = map_get_string(&database->by_path, added.path);
    if (!known) {
        known = arena_copy(reader->arena, &added, sizeof added);
        PUSH(reader->arena, &database->entries, known);
        map_put_string(reader->arena, &database->by_path, added.path, known);
    } else if (text_equal(path_name(added.compiler), "nvcc") &&
               !text_equal(path_name(known->compiler), "nvcc")) {
        added.products = known->products;
        *known = added;
    }
    if (product)
        PUSH(reader->arena, &known->products, product);
    if (source_kind(known->path) != KIND_FORTRAN)
        index_by_folder(reader->arena,
                        known->is_cuda ? &database->cuda_by_folder : &database->any_by_folder,
                        known);
}

// CMake puts a target's objects under NAME.dir, and Meson under NAME.p.
static const char *product_of(Arena *arena, const cJSON *item, const Entry *entry) {
    const char *output = json_string(item, "output");
    for (size_t index = 1; index < entry->flags.count; index++)
        if (text_equal(entry->flags.items[index - 1], "-o"))
            output = entry->flags.items[index];
    const char *end = output ? strstr(output, ".dir/") : NULL;
    end = end || !output ? end : strstr(output, ".p/");
    return end ? path_join(arena, entry->folder,
                           arena_substring(arena, output, (size_t)(end - output)))
               : NULL;
}

static bool read_entry(Reader *reader, const cJSON *item) {
    Arena *arena = reader->arena;
    const char *directory = json_string(item, "directory");
    const char *file = json_string(item, "file");
    Strings words = words_of_entry(arena, item);
    if (!directory || !file || !words.count)
        return false;
    if (text_starts_with(path_name(file), "tmpxft_")) // one of nvcc's intermediate files
        return true;
    size_t first_flag = compiler_position(&words) + 1;
    Entry entry = {
        .folder = resolve_folder(reader, path_folder(arena, reader->database->path), directory),
        .compiler = words.items[first_flag - 1],
        .flags = {words.items + first_flag, words.count - first_flag, words.count - first_flag},
    };
    entry.path = path_join(arena, resolve_folder(reader, entry.folder, path_folder(arena, file)),
                           path_name(file));
    entry.is_cuda = text_equal(path_name(entry.compiler), "nvcc") || source_kind(file) == KIND_CUDA;
    add_entry(reader, entry, product_of(arena, item, &entry));
    return true;
}

// One that was written before its project moved, or on another machine, describes nothing here.
static const char *drop_if_displaced(Arena *arena, Database *database) {
    EACH(entry, &database->entries)
        if (path_is_folder((*entry)->folder) || path_is_file((*entry)->path))
            return NULL;
    if (!database->entries.count)
        return NULL;
    const char *folder = database->entries.items[0]->folder;
    *database = (Database){.path = database->path};
    return arena_format(arena, "it is stale: it was written for %s, which does not exist", folder);
}

Database *database_read(Arena *arena, const char *path) {
    Database *database = NEW(arena, Database);
    database->path = path;
    const char *problem = NULL;
    cJSON *tree = json_file_read(arena, path, &problem);
    if (tree && !cJSON_IsArray(tree))
        problem = "it is not a list of compile commands";
    Reader reader = {.arena = arena, .database = database};
    size_t number = 0;
    JSON_EACH(item, tree) {
        number++;
        if (!read_entry(&reader, item) && !problem)
            problem = arena_format(
                arena, "entry %zu needs \"directory\", \"file\", and \"command\" or \"arguments\"",
                number);
    }
    if (!problem)
        problem = drop_if_displaced(arena, database);
    if (problem)
        database->problem = arena_format(
            arena, "%s; make it with cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, Meson or bear",
            problem);
    cJSON_Delete(tree);
    malloc_trim(0); // or every worker would inherit the space that the tree took
    return database;
}

const Entry *database_entry(const Database *database, const char *path) {
    return map_get_string(&database->by_path, path);
}

static const Entry *nearest(const Map *by_folder, const char *path) {
    const Entry *entry = NULL;
    for (size_t length = strlen(path); !entry && length--;)
        if (path[length] == '/')
            entry = map_get(by_folder, path, length);
    return entry;
}

const Entry *database_neighbour(const Database *database, const char *path) {
    const Entry *entry = nearest(&database->cuda_by_folder, path);
    return entry ? entry : nearest(&database->any_by_folder, path);
}
