// File names: joining, shortening and taking them apart.
#include "base/path.h"

#include "base/text.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *concatenate(Arena *arena, const char *folder, const char *path) {
    return arena_format(arena, "%s/%s", path[0] == '/' ? "" : folder, path);
}

char *path_join(Arena *arena, const char *folder, const char *path) {
    char *joined = concatenate(arena, folder, path);
    char *end = joined;
    for (const char *part = joined; *(part += strspn(part, "/"));) {
        size_t length = strcspn(part, "/");
        if (length == 2 && text_starts_with(part, "..")) {
            char *slash = memrchr(joined, '/', (size_t)(end - joined));
            end = slash ? slash : joined;
        } else if (length != 1 || part[0] != '.') {
            *end++ = '/';
            memmove(end, part, length);
            end += length;
        }
        part += length;
    }
    if (end == joined)
        *end++ = '/';
    *end = '\0';
    return joined;
}

char *path_resolve(Arena *arena, const char *folder, const char *path) {
    char resolved[PATH_MAX];
    if (realpath(concatenate(arena, folder, path), resolved))
        return arena_string(arena, resolved);
    return path_join(arena, folder, path);
}

char *path_working_folder(Arena *arena) {
    return path_resolve(arena, "/", "/proc/self/cwd");
}

char *path_program_folder(Arena *arena) {
    char program[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", program, sizeof program);
    return path_folder(arena, arena_substring(arena, program, length < 0 ? 0 : (size_t)length));
}

char *path_folder(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash)
        return arena_string(arena, ".");
    return arena_substring(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : "";
}

const char *path_inside(const char *folder, const char *path) {
    if (!text_starts_with(path, folder))
        return NULL;
    const char *rest = path + strlen(folder);
    if (!*rest || text_ends_with(folder, "/"))
        return rest;
    return *rest == '/' ? rest + 1 : NULL;
}

Strings path_matches(Arena *arena, const char *folder, const char *pattern) {
    Builder quoted = {0};
    for (const char *at = folder; *at; at++)
        builder_format(arena, &quoted, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    builder_format(arena, &quoted, "/%s", pattern);
    Strings paths = {0};
    glob_t matches;
    if (glob(builder_text(&quoted), 0, NULL, &matches) != 0)
        return paths;
    for (size_t index = 0; index < matches.gl_pathc; index++)
        PUSH(arena, &paths, arena_string(arena, matches.gl_pathv[index]));
    globfree(&matches);
    return paths;
}

bool path_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}
