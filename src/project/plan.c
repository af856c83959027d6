// From paths on a command line to a list of jobs.
#include "project/plan.h"

#include "base/path.h"
#include "fortran/frontend.h"
#include "project/flags.h"
#include "project/libraries.h"
#include "project/ninja.h"
#include "project/toolkit.h"
#include "project/torch.h"
#include "project/walk.h"

#include <limits.h>
#include <string.h>

void target_fail(Target *target, FileStatus status, const char *reason) {
    target->result = (Result){.status = status, .reason = reason};
    target->settled = true;
}

const char *plan_name(const Plan *plan, const char *path) {
    const Target *target = map_get_string(&plan->by_path, path);
    if (target)
        return target->name;
    const char *inside = path_inside(plan->settings->folder, path);
    return !inside ? path : *inside ? inside : ".";
}

// Describing one file

// How a file is compiled: by its own entry, or failing that as its nearest neighbour is.
typedef struct {
    const Database *database;
    const Entry *entry;
    bool is_own;
} Recipe;

static Recipe find_recipe(Plan *plan, const Target *target) {
    const char *path = target->job.path;
    const Strings *paths = workspace_databases(&plan->workspace, path_folder(plan->arena, path));
    bool may_borrow = source_kind(path) != KIND_FORTRAN &&
                      (plan->settings->database || !plan->settings->flags.count);
    Recipe borrowed = {0};
    EACH(each, paths) {
        const Database *database = workspace_database(&plan->workspace, *each);
        const Entry *entry = database_entry(database, path);
        if (!entry)
            entry = database_entry(database, target->path);
        if (entry)
            return (Recipe){database, entry, true};
        if (may_borrow && !borrowed.entry)
            borrowed = (Recipe){database, database_neighbour(database, path), false};
    }
    const Database *ninja =
        plan->settings->database ? NULL : ninja_database_for(plan, target->path);
    return ninja ? (Recipe){ninja, database_entry(ninja, target->path), true} : borrowed;
}

static const char *toolkit_for(Plan *plan, const Entry *entry) {
    if (plan->settings->toolkit || !entry || !text_ends_with(entry->compiler, "/nvcc"))
        return plan->toolkit;
    const char *compiler = path_join(plan->arena, entry->folder, entry->compiler);
    const char *root = map_get_string(&plan->toolkits, compiler);
    if (!root) {
        root = toolkit_of_compiler(plan->arena, compiler);
        map_put_string(plan->arena, &plan->toolkits, compiler, root);
    }
    return root ? root : plan->toolkit;
}

static const char *missing_toolkit(Plan *plan) {
    if (plan->settings->toolkit)
        return arena_format(
            plan->arena,
            "there is no CUDA toolkit at %s; give --cuda-path the folder that holds "
            "include/cuda_runtime.h",
            plan->settings->toolkit);
    return "no CUDA toolkit was found; install one (its headers are enough), or name it with "
           "--cuda-path or CUDA_PATH";
}

static const char *not_a_source(Plan *plan, const char *path) {
    Bytes text;
    const char *problem = source_file_read(plan->arena, plan->settings, path, &text);
    return problem ? problem
                   : "its name is not that of a CUDA, C++ or Fortran source; if it is CUDA, add "
                     "'-- -x cu'";
}

static Language language_of(Plan *plan, const Target *target, bool as_cuda) {
    SourceKind kind = source_kind(target->job.path);
    if (kind == KIND_FORTRAN)
        return LANGUAGE_FORTRAN;
    if (as_cuda || !kind_is_host(kind) ||
        (!target->stands_alone && includers_add(&plan->includers, target->path)->device_code))
        return LANGUAGE_CUDA;
    return kind == KIND_C ? LANGUAGE_C : LANGUAGE_CXX;
}

// Later flags win: the database's, then the configuration's, then the command line's.
static void describe(Plan *plan, Target *target) {
    Arena *arena = arena_shared_part(plan->arena); // flags are most of a large plan
    const Settings *settings = plan->settings;
    Recipe recipe = find_recipe(plan, target);
    Compilation compilation = compilation_empty();
    if (recipe.entry)
        compilation_add(arena, &compilation, &recipe.entry->flags, recipe.entry->folder);
    compilation.as_cuda &= recipe.is_own;
    if (recipe.entry && !text_equal(path_name(recipe.entry->compiler), "nvcc"))
        compilation.build.extended_lambda = true; // only nvcc needs to be asked
    compilation_add(arena, &compilation, &target->config->flags, target->config->folder);
    compilation_add(arena, &compilation, &settings->flags, settings->folder);

    Job *job = &target->job;
    job->build = compilation.build;
    job->build.complete = target->stands_alone = recipe.is_own;
    job->language = language_of(plan, target, compilation.as_cuda);
    job->is_linked = plan->is_linked && job->language != LANGUAGE_FORTRAN;
    target->products = recipe.entry && recipe.is_own ? recipe.entry->products : (Strings){0};
    if (job->language == LANGUAGE_CUDA || job->language == LANGUAGE_CXX)
        job->model_files = target->config->model_files;
    job->toolkit = toolkit_for(plan, recipe.entry);
    if (job->language != LANGUAGE_FORTRAN)
        libraries_set_apart(&plan->workspace, job, recipe.entry ? recipe.database->path : NULL);
    if (job->language != LANGUAGE_FORTRAN && !recipe.is_own)
        torch_prepare(plan, target);
    if (job->language == LANGUAGE_FORTRAN)
        target->stands_alone = true;
    else if (recipe.entry && !recipe.is_own)
        target->hint = arena_format(arena, "it is not in %s; exclude it if it is not built",
                                    plan_name(plan, recipe.database->path));

    if (target->config->problem)
        target_fail(target, STATUS_FAILED, target->config->problem);
    else if (compilation.problem)
        target_fail(target, STATUS_FAILED, compilation.problem);
    else if (!job->toolkit && job->language != LANGUAGE_FORTRAN)
        target_fail(target, STATUS_FAILED, missing_toolkit(plan));
    else if (source_kind(job->path) == KIND_OTHER && !compilation.as_cuda)
        target_fail(target, STATUS_FAILED, not_a_source(plan, target->path));
}

// Choosing files

static Target *target_at(Plan *plan, const char *path) {
    return map_get_string(&plan->by_path, path_resolve(plan->arena, "/", path));
}

// `path` has its folder resolved but may itself be a link, beside which the compiler looks for
// headers. Returns NULL if the file is a target already.
static Target *new_target(Plan *plan, const char *path, const char *name) {
    const Settings *settings = plan->settings;
    const char *resolved = path_resolve(plan->arena, "/", path);
    if (map_get_string(&plan->by_path, resolved))
        return NULL;
    Target *target = NEW(plan->arena, Target);
    *target = (Target){
        .path = resolved,
        .name = name,
        .job = {.path = path,
                .cache_folder = settings->cache_folder,
                .overlays = settings->overlays},
        .config = workspace_config(&plan->workspace, path_folder(plan->arena, path)),
        .asked_for = !plan->adds_context,
    };
    EACH(overlay, &settings->overlays)
        if (text_equal(overlay->path, resolved))
            target->job.path = resolved;
    return target;
}

static void keep(Plan *plan, Target *target) {
    PUSH(plan->arena, &plan->targets, target);
    map_put_string(plan->arena, &plan->by_path, target->path, target);
}

Target *plan_add_fault(Plan *plan, const char *path, const char *reason) {
    if (plan->adds_context)
        return NULL;
    Target *target = new_target(plan, path, plan_name(plan, path));
    if (target)
        keep(plan, target);
    else
        target = target_at(plan, path);
    target_fail(target, STATUS_FAILED, reason);
    return target;
}

static Target *add_file(Plan *plan, const char *path, const char *name) {
    Target *target = new_target(plan, path, name);
    if (target) {
        describe(plan, target);
        keep(plan, target);
    }
    return target;
}

Target *plan_add_includer(Plan *plan, const char *path) {
    Target *target = add_file(plan, path, plan_name(plan, path));
    if (!target)
        return target_at(plan, path);
    target->asked_for = false;
    return target;
}

void plan_add_companion(Plan *plan, Target *host_file) {
    host_file->is_companion = true;
    if (!map_get_string(&plan->by_path, host_file->path))
        keep(plan, host_file);
}

// Adds a file that the user did not name, unless it is host code that has nothing to do with CUDA.
static bool add_if_cuda(Plan *plan, const char *path, const char *name) {
    Target *target = new_target(plan, path, name);
    if (!target || (plan->adds_context && source_kind(path) == KIND_FORTRAN))
        return true;
    describe(plan, target);
    Language language = target->job.language;
    bool wanted = language == LANGUAGE_CUDA || language == LANGUAGE_FORTRAN;
    if (!wanted) {
        const Glance *glance = includers_add(&plan->includers, target->path);
        wanted = glance->cuda_calls || glance->is_unreadable;
    }
    if (wanted)
        keep(plan, target);
    else if (!target->settled && map_add_string(plan->arena, &plan->known_host_files, target->path))
        PUSH(plan->arena, &plan->host_files, target);
    return wanted;
}

static void add_stale(Plan *plan, const Database *database, const Entry *entry) {
    if (entry->is_cuda || text_among(path_extension(entry->path), ".cuf .CUF"))
        plan_add_fault(plan, entry->path,
                       arena_format(plan->arena,
                                    "it does not exist, but %s lists it; configure the build again",
                                    plan_name(plan, database->path)));
}

static void add_stale_under(Plan *plan, const char *folder, const Tree *tree) {
    Workspace *workspace = &plan->workspace;
    const Strings *paths = workspace_databases(workspace, folder);
    if (!paths->count)
        return;
    const Database *database = workspace_database(workspace, paths->items[0]);
    const char *build = path_folder(plan->arena, database->path);
    EACH(each, &database->entries) {
        const char *path = (*each)->path;
        bool generated = path_inside(build, path) && !path_inside(build, folder);
        if (path_inside(folder, path) && !generated && !map_get_string(&plan->by_path, path) &&
            !path_is_file(path) && !tree_ignores(tree, path) &&
            !workspace_is_foreign(workspace, folder, path) && !workspace_excludes(workspace, path))
            add_stale(plan, database, *each);
    }
}

static const char *name_under(Plan *plan, const char *typed, const char *folder, const char *path) {
    const char *rest = path_inside(folder, path);
    if (!*rest || text_among(typed, ". ./"))
        return *rest ? rest : typed;
    return arena_format(plan->arena, "%s%s%s", typed, text_ends_with(typed, "/") ? "" : "/", rest);
}

static bool is_source(const char *path, void *context) {
    (void)context;
    return !kind_is_header(source_kind(path));
}

// A header with device code, such as one of a header-only library, that no source of the tree leads
// to.
static bool is_stray_header(Plan *plan, const Tree *tree, const char *path) {
    if (!includers_add(&plan->includers, path)->device_code)
        return false;
    EACH(file, &tree->files)
        if (source_kind(*file) != KIND_FORTRAN)
            includers_add(&plan->includers, *file);
    return !includers_find(&plan->includers, path, is_source, NULL);
}

static void add_folder(Plan *plan, const char *folder, const char *typed) {
    Tree tree = walk_tree(&plan->workspace, folder, INT_MAX);
    bool found = false;
    EACH(path, &tree.files) {
        if (source_kind(*path) == KIND_HEADER && !is_stray_header(plan, &tree, *path))
            PUSH(plan->arena, &plan->headers, *path);
        else
            found |= add_if_cuda(plan, *path, name_under(plan, typed, folder, *path));
    }
    EACH(path, &tree.unreadable)
        plan_add_fault(plan, *path, "cannot list this folder; check its permissions");
    add_stale_under(plan, folder, &tree);
    if (!found)
        plan_add_fault(plan, folder,
                       "there are no CUDA or Fortran sources in this folder, other than ignored, "
                       "excluded and third-party ones; name a file or another folder");
}

static void add_path(Plan *plan, const char *typed) {
    Arena *arena = plan->arena;
    const char *folder = path_resolve(arena, plan->settings->folder, path_folder(arena, typed));
    const char *path = path_join(arena, folder, path_name(typed));
    if (workspace_excludes(&plan->workspace, path))
        PUSH(arena, &plan->excluded, typed);
    else if (path_is_folder(path))
        add_folder(plan, path_resolve(arena, "/", path), typed);
    else
        add_file(plan, path, typed);
}

// The folder that holds all of a database's files, from which third-party ones are told apart.
static const char *common_folder(Plan *plan, const Database *database) {
    const char *folder = path_folder(plan->arena, database->path);
    EACH(entry, &database->entries)
        while (!path_inside(folder, (*entry)->path))
            folder = path_folder(plan->arena, folder);
    return folder;
}

static void add_database(Plan *plan) {
    Workspace *workspace = &plan->workspace;
    const Database *database = workspace_database(
        workspace, workspace_databases(workspace, plan->settings->folder)->items[0]);
    const char *root = common_folder(plan, database);
    EACH(entry, &database->entries) {
        const char *path = (*entry)->path;
        if (source_kind(path) == KIND_OTHER || workspace_excludes(workspace, path) ||
            workspace_is_foreign(workspace, root, path))
            continue;
        if (path_is_file(path))
            add_if_cuda(plan, path, plan_name(plan, path));
        else
            add_stale(plan, database, *entry);
    }
    if (!plan->targets.count && !database->problem)
        plan_add_fault(
            plan, database->path,
            "it lists no CUDA or Fortran sources; configure the build with CUDA enabled");
}

const char *plan_project_root(Plan *plan, const char *folder) {
    const char *repository = workspace_repository(&plan->workspace, folder);
    const char *working = plan->settings->folder;
    if (repository)
        return repository;
    bool is_project =
        path_inside(working, folder) && !text_equal(working, "/") && !folder_is_public(working);
    return is_project ? working : folder;
}

// A Fortran file finds its modules by itself.
static void add_rest_of_program(Plan *plan) {
    const Settings *settings = plan->settings;
    Strings roots = {0};
    Map seen = {0};
    EACH(target, &plan->targets) {
        const char *root = plan_project_root(plan, path_folder(plan->arena, (*target)->path));
        if (!(*target)->settled && (*target)->job.language != LANGUAGE_FORTRAN &&
            !folder_is_public(root) && map_add_string(plan->arena, &seen, root))
            PUSH(plan->arena, &roots, root);
    }
    plan->adds_context = true;
    if (settings->program.count)
        EACH(path, &settings->program)
            add_path(plan, *path);
    else if (settings->database)
        add_database(plan);
    else
        EACH(root, &roots)
            add_folder(plan, *root, plan_name(plan, *root));
    plan->adds_context = false;
}

static void add_once(Arena *arena, Map *seen, Strings *list, const char *path) {
    if (map_add_string(arena, seen, path))
        PUSH(arena, list, path);
}

// The modules that a Fortran file uses may be in any file of the run, of its folder or of the
// build.
static void introduce_fortran_files(Plan *plan) {
    Arena *arena = plan->arena;
    Map seen = {0};
    Strings files = {0};
    Strings folders = {0};
    EACH(target, &plan->targets) {
        if ((*target)->job.language == LANGUAGE_FORTRAN) {
            add_once(arena, &seen, &files, (*target)->job.path);
            add_once(arena, &seen, &folders, path_folder(arena, (*target)->job.path));
        }
    }
    if (!files.count)
        return;
    EACH(folder, &folders) {
        Tree tree = walk_tree(&plan->workspace, *folder, 0);
        EACH(file, &tree.files)
            if (source_kind(*file) == KIND_FORTRAN)
                add_once(arena, &seen, &files, *file);
    }
    EACH(database, &plan->workspace.databases)
        EACH(entry, &(*database)->entries)
            if (source_kind((*entry)->path) == KIND_FORTRAN)
                add_once(arena, &seen, &files, (*entry)->path);
    const Map *modules = fortran_index_modules(arena, &files);
    EACH(target, &plan->targets)
        (*target)->job.modules = modules;
}

static int compare_targets(const void *left, const void *right) {
    return strcmp((*(Target *const *)left)->path, (*(Target *const *)right)->path);
}

Plan *plan_create(Arena *arena, const Settings *settings) {
    Plan *plan = NEW(arena, Plan);
    *plan = (Plan){
        .arena = arena,
        .settings = settings,
        .workspace = {.arena = arena, .settings = settings},
        .includers = {.arena = arena, .settings = settings},
        .toolkit = settings->toolkit ? toolkit_at(arena, settings->toolkit) : toolkit_find(arena),
    };
    EACH(path, &settings->paths)
        add_path(plan, *path);
    if (!settings->paths.count && settings->database)
        add_database(plan);
    else if (!settings->paths.count)
        add_path(plan, ".");
    EACH(database, &plan->workspace.databases)
        if ((*database)->problem)
            plan_add_fault(plan, (*database)->path, (*database)->problem);
    if (settings->whole_program)
        add_rest_of_program(plan);
    SORT(&plan->targets, compare_targets);
    introduce_fortran_files(plan);
    return plan;
}

bool plan_was_asked_for(const Plan *plan, const char *path) {
    const Target *own = path ? map_get_string(&plan->by_path, path) : NULL;
    return own && own->asked_for;
}

// What was not dealt out, such as a header, goes by its name, which is the same on every machine.
bool plan_reports_on(const Plan *plan, const char *path) {
    const Settings *settings = plan->settings;
    if (!settings->whole_program || !settings->shard_count)
        return true;
    const Target *own = map_get_string(&plan->by_path, path);
    if (own && own->asked_for && !own->is_companion)
        return !own->is_elsewhere;
    return digest_text(0, plan_name(plan, path)) % (Digest)settings->shard_count ==
           (Digest)settings->shard - 1;
}

bool plan_concerns_user(Plan *plan, const Target *target, const char *path) {
    if (plan_was_asked_for(plan, path))
        return true;
    const char *folder = path_folder(plan->arena, target->job.path);
    return target->asked_for && !workspace_excludes(&plan->workspace, path) &&
           !workspace_is_foreign(&plan->workspace, folder, path);
}
