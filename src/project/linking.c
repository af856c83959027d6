// A check may find that an object lacks a body that only a slower parse would give. That file is
// then compiled again, and the checks that used it are repeated.
#include "project/linking.h"

#include "project/companions.h"
#include "project/result_cache.h"
#include "project/tasks.h"

#include <string.h>

static bool is_linkable(const Target *target) {
    return !target->settled && target->job.language != LANGUAGE_FORTRAN;
}

void linking_prepare(Plan *plan) {
    if (plan->settings->dump_ir)
        return;
    companions_add(plan);
    size_t sources = 0;
    EACH(target, &plan->targets)
        sources += is_linkable(*target) && !kind_is_header(source_kind((*target)->path));
    plan->is_linked = sources > 1;
    EACH(target, &plan->targets)
        (*target)->job.is_linked = plan->is_linked && is_linkable(*target);
}

// A target that has an object.
typedef struct {
    Target *target;
    Result compiled, checked;
    bool is_checked;
    ProgramPart part;
} Linked;

typedef VECTOR(Linked) LinkedFiles;

static int compare_linked(const void *left, const void *right) {
    return strcmp(((const Linked *)left)->target->path, ((const Linked *)right)->target->path);
}

// Errors may have hidden any part of a function, and a header is not built by itself. A file that
// has lost its CUDA calls to a missing flag is not the one that is linked with CUDA code.
static void describe_part(Linked *file) {
    const Target *target = file->target;
    const Result *compiled = &file->compiled;
    Digest build = result_cache_job_digest(&target->job);
    Digest digest = digest_bytes(build, compiled->object.data, compiled->object.size);
    EACH(source, &compiled->sources)
        digest =
            digest_text(digest_bytes(digest, &source->hash, sizeof source->hash), source->path);
    Object object = object_view(compiled->object);
    file->part =
        (ProgramPart){.path = target->path,
                      .job = &target->job,
                      .object = object,
                      .sources = compiled->sources,
                      .build = build,
                      .digest = digest,
                      .targets = target->products,
                      .exports = compiled->status == STATUS_ANALYZED && !object.head->lacks_cuda &&
                                 !kind_is_header(source_kind(target->path))};
}

static void add_cost(Cost *sum, Cost more) {
    *sum = (Cost){sum->precompiling + more.precompiling, sum->parsing + more.parsing,
                  sum->analysis + more.analysis, more.has_stood};
}

static bool reads_reported_file(const Plan *plan, const Linked *file) {
    EACH(source, &file->compiled.sources)
        if ((file->target->asked_for || plan_was_asked_for(plan, source->path)) &&
            plan_reports_on(plan, source->path))
            return true;
    return !plan->settings->whole_program;
}

static bool has_cuda(const Plan *plan, const Linked *file) {
    (void)plan;
    return !file->target->is_companion;
}

// The parts whose checks may come upon the code of a file that passes a test.
static Map parts_leading_to(Plan *plan, const Program *program, const LinkedFiles *files,
                            bool (*passes)(const Plan *plan, const Linked *file)) {
    Map parts = {0};
    EACH(file, files)
        if (passes(plan, file))
            map_put_pointer(plan->arena, &parts, &file->part, file);
    if (parts.count < files->count)
        program_add_callers(plan->arena, program, &parts);
    return parts;
}

// Checks the files whose results do not stand.
static void check_files(Plan *plan, LinkedFiles *files, size_t round) {
    ProgramParts parts = {0};
    EACH(file, files)
        PUSH(plan->arena, &parts, &file->part);
    const Program *program = program_create(plan->arena, parts);
    Map reported = parts_leading_to(plan, program, files, reads_reported_file);
    Map with_cuda = parts_leading_to(plan, program, files, has_cuda);
    Targets due = {0};
    EACH(file, files) {
        file->is_checked &= program_agrees(program, &file->part, &file->checked.needs.questions);
        file->is_checked |=
            !map_get_pointer(&reported, &file->part) || !map_get_pointer(&with_cuda, &file->part);
        if (!file->is_checked)
            PUSH(plan->arena, &due, file->target);
    }
    tasks_check_parts(plan, program, &due, round);
    EACH(file, files) {
        if (file->is_checked)
            continue;
        file->checked = file->target->result;
        file->is_checked = true;
        add_cost(&file->compiled.cost, file->checked.cost);
    }
}

// Returns whether any file was compiled again.
static bool supply_bodies(Plan *plan, LinkedFiles *files) {
    Targets again = {0};
    EACH(file, files)
        EACH(path, &file->checked.needs.lacking) {
            Target *target = map_get_string(&plan->by_path, *path);
            if (!target->job.library_bodies)
                PUSH(plan->arena, &again, target);
            target->job.library_bodies = true;
        }
    Map compiled = {0};
    EACH(target, &again)
        map_put_pointer(plan->arena, &compiled, *target, *target);
    if (again.count)
        tasks_read(plan, &again);
    EACH(file, files) {
        const Result *result = &file->target->result;
        if (!map_get_pointer(&compiled, file->target) || !result->object.size)
            continue;
        file->compiled.object = result->object;
        file->is_checked = false;
        add_cost(&file->compiled.cost, result->cost);
        describe_part(file);
    }
    return again.count;
}

static void conclude(const Linked *file) {
    Result *result = &file->target->result;
    *result = file->compiled;
    result->findings = file->checked.findings;
    result->coverage = file->checked.coverage;
    if (file->checked.status != STATUS_ANALYZED)
        target_fail(file->target, file->checked.status, file->checked.reason);
}

void linking_run(Plan *plan) {
    LinkedFiles files = {0};
    EACH(target, &plan->targets)
        if ((*target)->result.object.size)
            PUSH(plan->arena, &files, {.target = *target, .compiled = (*target)->result});
    SORT(&files, compare_linked);
    EACH(file, &files)
        describe_part(file);
    size_t round = 0;
    do
        check_files(plan, &files, round++);
    while (supply_bodies(plan, &files));
    EACH(file, &files)
        conclude(file);
    EACH(each, &plan->targets) {
        const Target *reader = (*each)->through;
        if (reader && reader->result.status > (*each)->result.status)
            target_fail(*each, reader->result.status, reader->result.reason);
    }
}
