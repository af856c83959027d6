// Reads as much of ninja's language as PyTorch writes: variables of flags, and one `build` line for
// each source, whose rule says which of those variables apply.
#include "project/ninja.h"

#include "base/path.h"
#include "project/words.h"

#include <stdlib.h>
#include <string.h>

// A dollar sign makes the space, colon or dollar sign after it plain.
static const char *unescaped(Arena *arena, const char *text) {
    Builder plain = {0};
    for (; *text; text++) {
        text += *text == '$' && text[1] && strchr(" :$", text[1]);
        builder_append(arena, &plain, text, 1);
    }
    return builder_text(&plain);
}

static const char *value_of_variable(const Map *variables, const char *name) {
    const char *value = map_get_string(variables, name);
    return value ? value : "";
}

static void read_build(Arena *arena, Database *database, const Map *variables, const char *line) {
    const char *rule = strstr(line, ": cuda_compile ");
    bool is_cuda = rule;
    rule = rule ? rule : strstr(line, ": compile ");
    if (!rule)
        return;
    const char *command = arena_format(
        arena, "%s %s", value_of_variable(variables, is_cuda ? "cuda_cflags" : "cflags"),
        value_of_variable(variables, is_cuda ? "cuda_post_cflags" : "post_cflags"));
    const char *compiler = value_of_variable(variables, is_cuda ? "nvcc" : "cxx");
    const char *launched = strrchr(compiler, ' '); // as in "ccache nvcc"
    Entry *entry = NEW(arena, Entry);
    *entry = (Entry){.folder = path_folder(arena, database->path),
                     .compiler = launched ? launched + 1 : compiler,
                     .flags = words_of_command(arena, command),
                     .is_cuda = is_cuda};
    entry->path = path_resolve(arena, entry->folder, unescaped(arena, strchr(rule + 2, ' ') + 1));
    // The same file may have been written for AMD's compiler.
    if (!text_ends_with(value_of_variable(variables, "nvcc"), "hipcc"))
        map_put_string(arena, &database->by_path, entry->path, entry);
}

static const Database *read_ninja(Plan *plan, const char *path) {
    Arena *arena = plan->arena;
    Database *database = NEW(arena, Database);
    database->path = path;
    PUSH(arena, &plan->workspace.consulted, path);
    Bytes text;
    source_file_read(arena, plan->settings, path, &text);
    Map variables = {0};
    Strings lines = words_of_list(arena, text.data, "\r\n");
    EACH(line, &lines) {
        const char *equals = strstr(*line, " = ");
        if (text_starts_with(*line, "build "))
            read_build(arena, database, &variables, *line);
        else if (equals)
            map_put_string(arena, &variables,
                           arena_substring(arena, *line, (size_t)(equals - *line)),
                           unescaped(arena, equals + strlen(" = ")));
    }
    return database;
}

typedef VECTOR(const Database *) Databases;

static const Database *search(Plan *plan, const char *folder, const char *pattern,
                              const char *source) {
    Databases *databases = map_get_string(&plan->ninja_files, folder);
    if (!databases) {
        databases = MAP_VALUE(plan->arena, &plan->ninja_files, folder, Databases);
        Strings paths = path_matches(plan->arena, folder, pattern);
        EACH(path, &paths)
            PUSH(plan->arena, databases, read_ninja(plan, *path));
    }
    // Of several versions of Python, the last is likely the newest.
    for (size_t index = databases->count; index--;)
        if (database_entry(databases->items[index], source))
            return databases->items[index];
    return NULL;
}

const Database *ninja_database_for(Plan *plan, const char *source) {
    Arena *arena = plan->arena;
    Strings folders = workspace_project_folders(&plan->workspace, path_folder(arena, source));
    EACH(folder, &folders) {
        const Database *database = search(plan, *folder, "build/temp.*/build.ninja", source);
        if (database)
            return database;
    }
    const char *chosen = getenv("TORCH_EXTENSIONS_DIR"), *cache = getenv("XDG_CACHE_HOME"),
               *home = getenv("HOME");
    if (chosen && *chosen == '/')
        return search(plan, chosen, "*/build.ninja", source);
    if (!cache || *cache != '/')
        cache = home && *home == '/' ? path_join(arena, home, ".cache") : NULL;
    return cache ? search(plan, path_join(arena, cache, "torch_extensions"), "*/*/build.ninja",
                          source)
                 : NULL;
}
