// Tells a library's folder from the project's own. Mistaking the project's for a library's would
// leave its kernels unchecked, so a folder stays the project's unless something shows otherwise.
#include "project/libraries.h"

#include "base/path.h"

// A build folder may lie outside the repository, and hold copies of its headers or links to them.
static bool is_generated(Workspace *workspace, const char *database, const char *inside) {
    const char *build = database ? path_folder(workspace->arena, database) : NULL;
    return build && path_inside(build, inside) && !workspace_is_foreign(workspace, build, inside);
}

static bool is_library(Workspace *workspace, const char *own, const char *database,
                       const char *folder) {
    folder = path_resolve(workspace->arena, "/", folder);
    const char *inside = arena_format(workspace->arena, "%s/.", folder);
    return !path_inside(folder, own) && workspace_is_foreign(workspace, own, inside) &&
           !is_generated(workspace, database, inside);
}

void libraries_set_apart(Workspace *workspace, Job *job, const char *database) {
    Arena *arena = arena_shared_part(workspace->arena);
    const char *own = path_folder(arena, path_resolve(arena, "/", job->path));
    Build *build = &job->build;
    Strings kept = {0};
    Strings libraries = {0};
    EACH(folder, &build->includes) {
        Strings *list = is_library(workspace, own, database, *folder) ? &libraries : &kept;
        PUSH(arena, list, *folder);
    }
    strings_append(arena, &libraries, build->system_includes.items, build->system_includes.count);
    build->includes = kept;
    build->system_includes = libraries;
}
