// Finds the CUDA toolkit.
#include "project/toolkit.h"

#include "base/path.h"
#include "base/text.h"
#include "project/python.h"
#include "project/words.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

const char *toolkit_at(Arena *arena, const char *prefix) {
    // Conda keeps the headers under targets/ only.
    static const char *const layouts[] = {"", "/targets/x86_64-linux", "/targets/sbsa-linux",
                                          "/targets/aarch64-linux"};
    char root[PATH_MAX];
    for (size_t index = 0; index < COUNT_OF(layouts); index++)
        if (realpath(arena_format(arena, "%s%s", prefix, layouts[index]), root) &&
            path_is_file(path_join(arena, root, "include/cuda_runtime.h")))
            return arena_string(arena, root);
    return NULL;
}

const char *toolkit_of_compiler(Arena *arena, const char *nvcc) {
    char real[PATH_MAX];
    if (!realpath(nvcc, real))
        return NULL;
    return toolkit_at(arena, path_folder(arena, path_folder(arena, real)));
}

static const char *toolkit_in_variable(Arena *arena, const char *name) {
    const char *prefix = getenv(name);
    return prefix && *prefix ? toolkit_at(arena, prefix) : NULL;
}

static const char *toolkit_on_path(Arena *arena) {
    const char *path = getenv("PATH");
    Strings folders = words_of_list(arena, path ? path : "", ":");
    EACH(folder, &folders) {
        const char *root = toolkit_of_compiler(arena, arena_format(arena, "%s/nvcc", *folder));
        if (root)
            return root;
    }
    return NULL;
}

// Of several matches the last is the newest.
static const char *toolkit_matching(Arena *arena, const char *pattern) {
    glob_t matches;
    if (glob(pattern, GLOB_TILDE, NULL, &matches) != 0)
        return NULL;
    const char *root = NULL;
    for (size_t index = matches.gl_pathc; !root && index--;)
        root = toolkit_at(arena, matches.gl_pathv[index]);
    globfree(&matches);
    return root;
}

// The runtime's wheel often comes alone, as with PyTorch, and cannot be parsed without crt/.
const char *toolkit_from_pip(Arena *arena, const char *prefix) {
    static const char *const layouts[][2] = {
        {"cu1[3-9]", "include/crt/host_config.h"},
        {"cuda_runtime", "../cuda_nvcc/include/crt/host_config.h"},
    };
    for (size_t index = 0; prefix && *prefix && index < COUNT_OF(layouts); index++) {
        Strings found = path_matches(
            arena, prefix, arena_format(arena, SITE_PACKAGES "/nvidia/%s", layouts[index][0]));
        for (size_t newest = found.count; newest--;) {
            const char *root = toolkit_at(arena, found.items[newest]);
            if (root && path_is_file(path_join(arena, root, layouts[index][1])))
                return root;
        }
    }
    return NULL;
}

// The active environments, the one that holds this program, and that of `pip install --user`.
static const char *toolkit_in_environments(Arena *arena) {
    const char *own = path_folder(arena, path_program_folder(arena));
    const char *home = getenv("HOME");
    const char *const prefixes[] = {getenv("VIRTUAL_ENV"), getenv("CONDA_PREFIX"), own,
                                    home ? path_join(arena, home, ".local") : NULL};
    const char *root = NULL;
    for (size_t index = 0; !root && index < COUNT_OF(prefixes); index++)
        root = toolkit_from_pip(arena, prefixes[index]);
    return root ? root : toolkit_at(arena, own);
}

const char *toolkit_find(Arena *arena) {
    static const char *const usual_places[] = {
        "/usr/local/cuda",
        "/usr/local/cuda-*",
        "/opt/cuda",
        "/opt/nvidia/hpc_sdk/*/*/cuda",
        "/usr",
        "~/.local/share/cudalint/cuda",
    };
    const char *root = toolkit_in_variable(arena, "CUDA_PATH");
    if (!root)
        root = toolkit_in_variable(arena, "CUDA_HOME");
    if (!root)
        root = toolkit_on_path(arena);
    if (!root)
        root = toolkit_in_variable(arena, "CONDA_PREFIX");
    for (size_t index = 0; !root && index < COUNT_OF(usual_places); index++)
        root = toolkit_matching(arena, usual_places[index]);
    // Wheels come last, since they seldom hold the whole toolkit.
    return root ? root : toolkit_in_environments(arena);
}
