// Runs targets in waves, includers first. Each choice depends on the sorted targets and on finished
// results only, so the order of arguments and the number of workers cannot change the result.
#include "project/run.h"

#include "base/path.h"
#include "project/guess.h"
#include "project/linking.h"
#include "project/tasks.h"
#include "project/walk.h"

#include <limits.h>

typedef struct {
    Plan *plan;
    Map readers; // a path -> the target that read it with the best result
    Map skimmed_scopes;
    Guesser guesser;
} Run;

// A file with `main` is a program of its own, even if a test also includes it.
static bool may_be_included(Plan *plan, const Target *target) {
    return !target->stands_alone && (kind_is_header(source_kind(target->path)) ||
                                     !includers_add(&plan->includers, target->path)->main);
}

static bool is_pending(const char *path, void *plan) {
    const Target *target = map_get_string(&((Plan *)plan)->by_path, path);
    return target && !target->settled;
}

static bool waits(Plan *plan, const Target *target) {
    return !target->stands_alone &&
           includers_find(&plan->includers, target->path, is_pending, plan) &&
           may_be_included(plan, target);
}

static void skim_targets(Plan *plan) {
    bool needed = false;
    EACH(target, &plan->targets)
        needed |= !(*target)->stands_alone && !(*target)->settled;
    if (!needed || plan->targets.count == 1)
        return;
    EACH(target, &plan->targets)
        if ((*target)->job.language != LANGUAGE_FORTRAN && !(*target)->settled)
            includers_add(&plan->includers, (*target)->path);
    EACH(header, &plan->headers)
        includers_add(&plan->includers, *header);
}

// Shards

static bool has_shard(const char *path, void *shards) {
    return map_get_string(shards, path) != NULL;
}

// Deals the files out in turn; one that waits goes with its includer.
static void keep_shard(Plan *plan) {
    static const bool mine[] = {false, true};
    const Settings *settings = plan->settings;
    Map shards = {0};
    int dealt = 0;
    EACH(target, &plan->targets)
        if ((*target)->asked_for && !waits(plan, *target))
            map_put_string(plan->arena, &shards, (*target)->path,
                           &mine[dealt++ % settings->shard_count == settings->shard - 1]);
    Targets kept = {0};
    EACH(each, &plan->targets) {
        Target *target = *each;
        const char *owner =
            has_shard(target->path, &shards)
                ? target->path
                : includers_find(&plan->includers, target->path, has_shard, &shards);
        target->is_elsewhere =
            owner ? !*(const bool *)map_get_string(&shards, owner) : settings->shard != 1;
        if (!target->is_elsewhere || settings->whole_program)
            PUSH(plan->arena, &kept, target);
        else
            target->settled = true;
    }
    plan->targets = kept;
}

// Includers that were not asked for

static bool is_source(const char *path, void *plan) {
    (void)plan;
    return source_kind(path) == KIND_CUDA || kind_is_host(source_kind(path));
}

static bool is_outermost(const char *path, void *context) {
    Plan *plan = context;
    return is_source(path, plan) && (includers_add(&plan->includers, path)->main ||
                                     !includers_find(&plan->includers, path, is_source, plan));
}

static bool is_outermost_cuda(const char *path, void *plan) {
    return source_kind(path) == KIND_CUDA && is_outermost(path, plan);
}

static const char *includer_within(Run *run, const Target *target, const char *folder, int depth) {
    Plan *plan = run->plan;
    const char *scope = arena_format(plan->arena, "%d%s", depth, folder);
    if (map_add_string(plan->arena, &run->skimmed_scopes, scope)) {
        Tree tree = walk_tree(&plan->workspace, folder, depth);
        EACH(file, &tree.files)
            if (source_kind(*file) != KIND_FORTRAN)
                includers_add(&plan->includers, *file);
    }
    return includers_find(&plan->includers, target->path, is_outermost_cuda, plan);
}

// Looks beside the file and then through its repository, or without one, a little way around it.
static const char *outside_includer(Run *run, const Target *target) {
    Plan *plan = run->plan;
    const char *folder = path_folder(plan->arena, target->path);
    const char *repository = workspace_repository(&plan->workspace, folder);
    const char *found = includer_within(run, target, folder, 0);
    if (!found && repository)
        found = includer_within(run, target, repository, INT_MAX);
    for (int level = 0; !found && !repository && level < 3 && !folder_is_public(folder) &&
                        !text_equal(folder, "/");
         level++, folder = path_folder(plan->arena, folder))
        found = includer_within(run, target, folder, 2);
    return found ? found : includers_find(&plan->includers, target->path, is_outermost, plan);
}

static void add_outside_includers(Run *run, bool (*needs)(Plan *plan, const Target *target)) {
    Plan *plan = run->plan;
    for (size_t index = 0, count = plan->targets.count; index < count; index++) {
        const Target *target = plan->targets.items[index];
        const char *includer = needs(plan, target) ? outside_includer(run, target) : NULL;
        if (includer)
            plan_add_includer(plan, includer);
    }
}

static bool is_lone_header(Plan *plan, const Target *target) {
    return !target->settled && !target->stands_alone && kind_is_header(source_kind(target->path)) &&
           !waits(plan, target);
}

static bool failed_alone(Plan *plan, const Target *target) {
    return target->result.status == STATUS_PARTIAL && target->result.sources.count &&
           !target->through && !target->is_companion && may_be_included(plan, target);
}

// Waves

static void note_reader(Run *run, const Target *reader) {
    EACH(source, &reader->result.sources) {
        const Target *known = map_get_string(&run->readers, source->path);
        if (!text_equal(source->path, reader->path) &&
            (!known || reader->result.status < known->result.status))
            map_put_string(run->plan->arena, &run->readers, source->path, reader);
    }
}

static void settle_through_reader(Run *run, Target *target) {
    const Target *reader = map_get_string(&run->readers, target->path);
    if (!reader || (target->settled && reader->result.status >= target->result.status) ||
        (target->result.status == STATUS_FAILED) || !may_be_included(run->plan, target))
        return;
    target->result = (Result){.status = reader->result.status, .reason = reader->result.reason};
    target->through = reader;
    target->settled = true;
}

static Targets next_wave(Plan *plan) {
    Targets pending = {0};
    Targets ready = {0};
    EACH(target, &plan->targets) {
        if ((*target)->settled)
            continue;
        PUSH(plan->arena, &pending, *target);
        if (!waits(plan, *target))
            PUSH(plan->arena, &ready, *target);
    }
    return ready.count ? ready : pending; // what is left includes itself in a circle
}

static void run_waves(Run *run) {
    for (Targets wave; (wave = next_wave(run->plan)).count;) {
        for (Targets tried = wave; tried.count;
             tried = guess_include_folders(&run->guesser, &tried))
            tasks_read(run->plan, &tried);
        EACH(target, &wave)
            note_reader(run, *target);
        EACH(target, &run->plan->targets)
            settle_through_reader(run, *target);
    }
}

void run_plan(Plan *plan) {
    Run run = {.plan = plan, .guesser = {.plan = plan}};
    skim_targets(plan);
    if (plan->settings->shard_count)
        keep_shard(plan);
    linking_prepare(plan);
    add_outside_includers(&run, is_lone_header);
    run_waves(&run);
    add_outside_includers(&run, failed_alone);
    run_waves(&run);
    if (plan->is_linked)
        linking_run(plan);
}
