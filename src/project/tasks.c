// Looks for a result in the cache, and otherwise has a worker make it and keep it there.
#include "project/tasks.h"

#include "base/process.h"
#include "project/check.h"
#include "project/pool.h"
#include "project/result_cache.h"

typedef struct {
    Plan *plan;
    const Program *program;
    ResultCache cache;
} Work;

static Digest job_key(const Work *work, const Target *target) {
    return result_cache_key(&work->cache, &target->job, &target->config->analysis);
}

static bool recall_job(void *context, Target *target) {
    Work *work = context;
    return result_cache_find(&work->cache, job_key(work, target), work->plan->arena,
                             &target->result);
}

static Result perform_job(void *context, Arena *arena, const Target *target) {
    const Work *work = context;
    const Settings *settings = work->plan->settings;
    Digest key = job_key(work, target);
    int64_t started = inputs_now();
    Result result = check_job(arena, settings, &target->job, &target->config->analysis);
    result_cache_save(arena, settings, key, &result, started);
    return result;
}

void tasks_read(Plan *plan, const Targets *targets) {
    Work work = {.plan = plan, .cache = result_cache_open(plan->arena, plan->settings)};
    pool_run(plan, targets,
             &(Task){plan->is_linked ? "reading" : "checking", &work, recall_job, perform_job});
}

static const ProgramPart *part_of(const Work *work, const Target *target) {
    return map_get_string(&work->program->by_path, target->path);
}

static Digest part_key(const Work *work, const Target *target) {
    return result_cache_part_key(&work->cache, part_of(work, target)->digest,
                                 &target->config->analysis);
}

static bool recall_part(void *context, Target *target) {
    Work *work = context;
    return result_cache_find(&work->cache, part_key(work, target), work->plan->arena,
                             &target->result) &&
           program_agrees(work->program, part_of(work, target), &target->result.needs.questions);
}

// The last analysis of a file is kept with its trace, under a key that no edit changes.
static Result analyze_part(Work *work, Arena *arena, const Target *target) {
    const ProgramPart *part = part_of(work, target);
    const AnalysisOptions *analysis = &target->config->analysis;
    Digest key = result_cache_part_key(&work->cache, part->build, analysis);
    Store store = {arena, key ? work->cache.inputs.store.folder : NULL};
    Result result;
    if (result_cache_find(&work->cache, key, arena, &result) &&
        check_stands(arena, work->program, part, &store, &result)) {
        result.cost.has_stood = true;
        return result;
    }
    result = check_part(arena, work->program, part, analysis, &store);
    result_cache_save(arena, work->plan->settings, key, &result, inputs_now());
    return result;
}

static Result perform_part(void *context, Arena *arena, const Target *target) {
    Work *work = context;
    const Settings *settings = work->plan->settings;
    double started = cpu_seconds();
    Result result = analyze_part(work, arena, target);
    result.trace = (Trace){0};
    check_place_result(arena, settings, &target->job, &result);
    result.cost.analysis = cpu_seconds() - started;
    result_cache_save(arena, settings, part_key(work, target), &result, inputs_now());
    return result;
}

void tasks_check_parts(Plan *plan, const Program *program, const Targets *targets, size_t round) {
    Work work = {plan, program, .cache = result_cache_open(plan->arena, plan->settings)};
    // Each round sees other objects, so its results must not replace those of the one before.
    if (work.cache.run)
        work.cache.run = digest_bytes(work.cache.run, &round, sizeof round);
    pool_run(plan, targets, &(Task){"checking", &work, recall_part, perform_part});
}
