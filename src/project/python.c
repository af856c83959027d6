// Knows where venv, conda, pixi and pip put things.
#include "project/python.h"

#include "base/path.h"
#include "base/text.h"
#include "project/words.h"

#include <stdlib.h>
#include <string.h>

// An environment may have any name, so it is known by what marks it.
static void add_environments_in(Arena *arena, const char *folder, Strings *prefixes) {
    Strings marks =
        STRINGS(".[!.]*/pyvenv.cfg", "*/pyvenv.cfg", ".[!.]*/conda-meta", "*/conda-meta",
                ".pixi/envs/default/conda-meta", ".pixi/envs/*/conda-meta");
    EACH(mark, &marks) {
        Strings found = path_matches(arena, folder, *mark);
        EACH(path, &found)
            PUSH(arena, prefixes, path_folder(arena, *path));
    }
}

static void add_variable(Arena *arena, const char *name, const char *below, Strings *prefixes) {
    const char *value = getenv(name);
    if (value && *value)
        PUSH(arena, prefixes,
             path_join(arena, path_join(arena, path_working_folder(arena), value), below));
}

Strings python_environments(Workspace *workspace, const char *folder) {
    Arena *arena = workspace->arena;
    Strings prefixes = {0};
    add_variable(arena, "VIRTUAL_ENV", ".", &prefixes);
    add_variable(arena, "CONDA_PREFIX", ".", &prefixes);
    Strings folders = workspace_project_folders(workspace, folder);
    EACH(each, &folders)
        add_environments_in(arena, *each, &prefixes);
    PUSH(arena, &prefixes, path_folder(arena, path_program_folder(arena)));
    const char *path = getenv("PATH");
    Strings programs = words_of_list(arena, path ? path : "", ":");
    EACH(bin, &programs)
        if (**bin == '/' && path_is_file(path_join(arena, *bin, "python3")))
            PUSH(arena, &prefixes, path_join(arena, *bin, ".."));
    add_variable(arena, "HOME", ".local", &prefixes);
    PUSH(arena, &prefixes, "/usr/local");
    return prefixes;
}

// The prefix of the Python that a virtual environment was made from, or NULL.
static const char *base_of(Arena *arena, const char *prefix) {
    Bytes text;
    if (!file_read(arena, path_join(arena, prefix, "pyvenv.cfg"), &text))
        return NULL;
    Strings lines = words_of_list(arena, text.data, "\r\n");
    EACH(line, &lines)
        if (text_starts_with(*line, "home = /"))
            return path_folder(arena, *line + strlen("home = "));
    return NULL;
}

// Any version's headers will do for a parse.
const char *python_headers(Arena *arena, const char *prefix) {
    Strings places = STRINGS(prefix, base_of(arena, prefix), "/usr/local", "/usr");
    EACH(place, &places) {
        Strings found =
            *place ? path_matches(arena, *place, "include/python3*/Python.h") : (Strings){0};
        if (found.count)
            return path_folder(arena, found.items[found.count - 1]);
    }
    return NULL;
}
