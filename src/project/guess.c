// Looks in the project for the header that a parse could not find.
#include "project/guess.h"

#include "base/path.h"
#include "cache/store.h"
#include "project/torch.h"
#include "project/walk.h"

#include <string.h>

enum {
    MOST_GUESSES = 8, // for one file; each costs a parse
    DEEPEST = 12,
};

static void list_files(Guesser *guesser, const char *root) {
    Plan *plan = guesser->plan;
    if (!map_add_string(plan->arena, &guesser->listed, root))
        return;
    Tree tree =
        walk_with_third_parties(&plan->workspace, root, folder_is_public(root) ? 0 : DEEPEST);
    EACH(file, &tree.files)
        map_append_string(plan->arena, &guesser->by_name, path_name(*file), *file);
}

static size_t slashes_in(const char *path) {
    size_t count = 0;
    for (; *path; path++)
        count += *path == '/';
    return count;
}

// The header that shares the longest path with the file, and of those the least deep. Returns NULL
// if there is none, or if two are as near as each other and differ.
static const char *nearest_header(Guesser *guesser, const char *folder, const char *name) {
    Plan *plan = guesser->plan;
    const char *root = plan_project_root(plan, folder);
    list_files(guesser, root);
    const Strings *paths = map_get_string(&guesser->by_name, path_name(name));
    const char *ending = arena_format(plan->arena, "/%s", name);
    for (; paths && path_inside(root, folder); folder = path_folder(plan->arena, folder)) {
        const char *best = NULL;
        bool tied = false;
        EACH(path, paths) {
            if (!path_inside(folder, *path) || !text_ends_with(*path, ending))
                continue;
            if (!best || slashes_in(*path) < slashes_in(best)) {
                best = *path;
                tied = false;
            } else if (slashes_in(*path) == slashes_in(best)) {
                tied |= digest_file(*path) != digest_file(best);
            }
        }
        if (best || text_equal(folder, root))
            return tied ? NULL : best;
    }
    return NULL;
}

static bool guess_for(Guesser *guesser, Target *target) {
    Plan *plan = guesser->plan;
    const char *name = target->result.missing_header;
    if (!name || target->job.build.complete || target->guessed.count == MOST_GUESSES)
        return false;
    const char *folder = path_folder(plan->arena, target->path);
    const char *header = nearest_header(guesser, folder, name);
    if (!header)
        return false;
    const char *added = arena_substring(plan->arena, header, strlen(header) - strlen(name) - 1);
    Build *build = &target->job.build;
    bool is_foreign = workspace_is_foreign(&plan->workspace, folder, header);
    Strings *folders = is_foreign ? &build->system_includes : &build->includes;
    PUSH(plan->arena, folders, added);
    PUSH(plan->arena, &target->guessed, added);
    return true;
}

Targets guess_include_folders(Guesser *guesser, const Targets *targets) {
    Targets again = {0};
    EACH(target, targets) {
        if (guess_for(guesser, *target) || torch_supply(guesser->plan, *target)) {
            (*target)->settled = false;
            PUSH(guesser->plan->arena, &again, *target);
        }
    }
    return again;
}
