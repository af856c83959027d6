// The include graph, with its edges reversed.
#include "project/includers.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

// Adds to `unread` the files that this one includes from beside it.
static void skim(Includers *includers, Arena *scratch, const char *path, Strings *unread) {
    Arena *arena = includers->arena;
    Bytes text;
    bool readable = !source_file_read(scratch, includers->settings, path, &text);
    Glance glance = source_glance(scratch, readable ? text.data : "");
    glance.is_unreadable = !readable;
    const char *folder = path_folder(scratch, path);
    EACH(include, &glance.includes) {
        const char *name = *include + 1;
        if (**include == '"' && path_is_file(path_join(scratch, folder, name))) {
            const char *included = path_resolve(arena, folder, name);
            map_append_string(arena, &includers->beside, included, path);
            PUSH(arena, unread, included);
        } else {
            map_append_string(arena, &includers->by_name, path_join(scratch, "/", name), path);
        }
    }
    Strings certain = glance.certain_includes;
    glance.includes = glance.certain_includes = (Strings){0};
    EACH(include, &certain) {
        if (**include == '"' && path_is_file(path_join(scratch, folder, *include + 1)))
            PUSH(arena, &glance.certain_includes, path_resolve(arena, folder, *include + 1));
        else if (names_torch_header(*include + 1))
            PUSH(arena, &glance.certain_includes, arena_string(arena, *include + 1));
    }
    map_put_string(arena, &includers->glances, path, arena_copy(arena, &glance, sizeof glance));
}

const Glance *includers_add(Includers *includers, const char *path) {
    Strings unread = {0};
    PUSH(includers->arena, &unread, path);
    for (size_t index = 0; index < unread.count; index++) {
        if (map_get_string(&includers->glances, unread.items[index]))
            continue;
        Arena *scratch = arena_create();
        skim(includers, scratch, unread.items[index], &unread);
        arena_destroy(scratch);
    }
    return map_get_string(&includers->glances, path);
}

const char *includers_torch_header(Includers *includers, const char *path) {
    Arena *scratch = arena_create();
    Strings queue = {0};
    Map seen = {0};
    const char *found = NULL;
    PUSH(scratch, &queue, path);
    for (size_t index = 0; !found && index < queue.count; index++) {
        const Strings *includes = &includers_add(includers, queue.items[index])->certain_includes;
        EACH(include, includes) {
            if (**include != '/')
                found = *include;
            else if (map_add_string(scratch, &seen, *include))
                PUSH(scratch, &queue, *include);
        }
    }
    arena_destroy(scratch);
    return found;
}

typedef struct {
    Arena *arena;
    bool (*accept)(const char *path, void *context);
    void *context;
    Strings queue;
    Map seen;
} IncluderSearch;

static const char *try_each(IncluderSearch *search, const Strings *files) {
    for (size_t index = 0; files && index < files->count; index++) {
        const char *file = files->items[index];
        if (!map_add_string(search->arena, &search->seen, file))
            continue;
        if (search->accept(file, search->context))
            return file;
        PUSH(search->arena, &search->queue, file);
    }
    return NULL;
}

const char *includers_find(const Includers *includers, const char *path,
                           bool (*accept)(const char *path, void *context), void *context) {
    IncluderSearch search = {.arena = arena_create(), .accept = accept, .context = context};
    map_add_string(search.arena, &search.seen, path);
    PUSH(search.arena, &search.queue, path);
    const char *found = NULL;
    for (size_t index = 0; !found && index < search.queue.count; index++) {
        const char *file = search.queue.items[index];
        found = try_each(&search, map_get_string(&includers->beside, file));
        for (const char *tail = file; !found && tail; tail = strchr(tail + 1, '/'))
            found = try_each(&search, map_get_string(&includers->by_name, tail));
    }
    arena_destroy(search.arena);
    return found;
}
