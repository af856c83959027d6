// Looks upwards from a folder, as far as its repository's root.
#include "project/workspace.h"

#include "base/path.h"
#include "base/text.h"
#include "project/words.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DATABASE_NAME "compile_commands.json"

typedef struct Folder {
    const char *path;
    struct Folder *parent; // NULL at the root of the repository or of the disk
    const char *repository;
    bool is_public;
    const Config *config;     // NULL until asked for
    const Strings *databases; // likewise
    bool knows_if_prefix, is_prefix;
} Folder;

bool folder_is_public(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && (status.st_mode & S_ISVTX) && (status.st_mode & S_IWOTH);
}

static Folder *folder_at(Workspace *workspace, const char *path) {
    Arena *arena = workspace->arena;
    Folder *folder = map_get_string(&workspace->folders, path);
    if (folder)
        return folder;
    folder = NEW(arena, Folder);
    folder->path = arena_string(arena, path);
    folder->is_public = folder_is_public(path) && !text_equal(path, workspace->settings->folder);
    map_put_string(arena, &workspace->folders, path, folder);
    if (access(path_join(arena, path, ".git"), F_OK) == 0) {
        folder->repository = folder->path;
    } else if (!text_equal(path, "/")) {
        folder->parent = folder_at(workspace, path_folder(arena, path));
        folder->repository = folder->parent->repository;
    }
    return folder;
}

const char *workspace_repository(Workspace *workspace, const char *folder) {
    return folder_at(workspace, folder)->repository;
}

Strings workspace_project_folders(Workspace *workspace, const char *folder) {
    Strings folders = {0};
    for (const Folder *at = folder_at(workspace, folder); at && !at->is_public; at = at->parent) {
        PUSH(workspace->arena, &folders, at->path);
        // With neither, a project is known by its script.
        if (!at->repository && (text_equal(at->path, workspace->settings->folder) ||
                                path_is_file(path_join(workspace->arena, at->path, "setup.py"))))
            break;
    }
    return folders;
}

// The path of a file in a folder, or NULL if there is none.
static const char *consult(Workspace *workspace, const char *folder, const char *name) {
    const char *path = path_join(workspace->arena, folder, name);
    PUSH(workspace->arena, &workspace->consulted, path);
    return path_is_file(path) ? path : NULL;
}

static const Config *config_of(Workspace *workspace, Folder *folder) {
    if (folder->config)
        return folder->config;
    const Settings *settings = workspace->settings;
    const char *path = settings->config;
    if (!path && !folder->is_public)
        path = consult(workspace, folder->path, CONFIG_NAME);
    bool inherits = folder->parent && (!path || settings->config);
    folder->config = inherits ? config_of(workspace, folder->parent)
                              : config_read(workspace->arena, settings, path);
    return folder->config;
}

const Config *workspace_config(Workspace *workspace, const char *folder) {
    return config_of(workspace, folder_at(workspace, folder));
}

static int is_build_folder(const struct dirent *entry) {
    return entry->d_type != DT_REG && (text_starts_with(entry->d_name, "build") ||
                                       text_starts_with(entry->d_name, "cmake-build"));
}

static Strings databases_in(Workspace *workspace, const char *folder) {
    Arena *arena = workspace->arena;
    Strings places = {0};
    PUSH(arena, &places, folder);
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_build_folder, alphasort);
    for (int index = 0; index < count; index++) {
        PUSH(arena, &places, path_join(arena, folder, entries[index]->d_name));
        free(entries[index]);
    }
    free(entries);
    if (count <= 0) // where the first one is likely to appear
        PUSH(arena, &workspace->consulted, path_join(arena, folder, "build/" DATABASE_NAME));
    Strings found = {0};
    EACH(place, &places) {
        const char *path = consult(workspace, *place, DATABASE_NAME);
        if (path)
            PUSH(arena, &found, path_resolve(arena, folder, path));
    }
    return found;
}

static const Strings *databases_of(Workspace *workspace, Folder *folder) {
    if (folder->databases)
        return folder->databases;
    Arena *arena = workspace->arena;
    const char *chosen = workspace->settings->database;
    Strings *found = NEW(arena, Strings);
    if (chosen)
        PUSH(arena, found,
             path_is_folder(chosen) ? path_join(arena, chosen, DATABASE_NAME) : chosen);
    else if (!folder->is_public)
        *found = databases_in(workspace, folder->path);
    folder->databases =
        found->count || !folder->parent ? found : databases_of(workspace, folder->parent);
    return folder->databases;
}

const Strings *workspace_databases(Workspace *workspace, const char *folder) {
    return databases_of(workspace, folder_at(workspace, folder));
}

const Database *workspace_database(Workspace *workspace, const char *path) {
    Database *database = map_get_string(&workspace->database_by_path, path);
    if (!database) {
        database = database_read(arena_shared_part(workspace->arena), path);
        map_put_string(workspace->arena, &workspace->database_by_path, path, database);
        PUSH(workspace->arena, &workspace->databases, database);
        PUSH(workspace->arena, &workspace->consulted, path);
    }
    return database;
}

bool workspace_excludes(Workspace *workspace, const char *path) {
    const Settings *settings = workspace->settings;
    const Config *config = workspace_config(workspace, path_folder(workspace->arena, path));
    return patterns_match(&settings->excludes, settings->folder, path) ||
           patterns_match(&config->excludes, config->folder, path);
}

// The part of `path` below the deepest folder that it shares with `folder`.
static const char *below_shared_folder(const char *folder, const char *path) {
    const char *below = path;
    for (size_t index = 0; path[index]; index++) {
        if (path[index] == '/' && (folder[index] == '/' || !folder[index]))
            below = path + index;
        if (path[index] != folder[index])
            break;
    }
    return below;
}

// Whether packages are installed in a folder, by CMake, pkg-config, conda, venv or Spack.
static bool is_prefix(Arena *arena, Folder *folder) {
    if (folder->knows_if_prefix)
        return folder->is_prefix;
    folder->knows_if_prefix = true;
    Strings marks = STRINGS("lib/cmake", "lib64/cmake", "share/cmake", "lib/pkgconfig",
                            "lib64/pkgconfig", "share/pkgconfig", "conda-meta", "pyvenv.cfg");
    EACH(mark, &marks)
        folder->is_prefix |= access(path_join(arena, folder->path, *mark), F_OK) == 0;
    return folder->is_prefix;
}

// Whether a file is among the headers of such a folder, which does not also hold `own`.
static bool is_installed(Workspace *workspace, const char *own, const char *path) {
    Arena *arena = workspace->arena;
    for (const char *at = path; (at = strstr(at + 1, "/include/"));) {
        const char *prefix = arena_substring(arena, path, (size_t)(at - path));
        if (!path_inside(prefix, own) && is_prefix(arena, folder_at(workspace, prefix)))
            return true;
    }
    return false;
}

bool workspace_is_foreign(Workspace *workspace, const char *folder, const char *path) {
    static const char *const vendored =
        "third_party third-party thirdparty ThirdParty 3rdparty 3rd_party 3rdParty external extern "
        "externals vendor subprojects _deps node_modules site-packages dist-packages CMakeFiles "
        "meson-private";
    const char *below = below_shared_folder(folder, path);
    if (below == path && (path_inside("/usr", path) || path_inside("/opt", path)))
        return true;
    Strings parts = words_of_list(workspace->arena, below, "/");
    for (size_t index = 0; index + 1 < parts.count; index++)
        if (text_among(parts.items[index], vendored))
            return true;
    const char *repository = workspace_repository(workspace, folder);
    if (!repository)
        return is_installed(workspace, folder, path);
    return repository != workspace_repository(workspace, path_folder(workspace->arena, path));
}
