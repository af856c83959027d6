// Turns one job into its result.
#include "project/check.h"

#include "base/map.h"
#include "base/path.h"
#include "base/process.h"
#include "cuda/frontend.h"
#include "fortran/frontend.h"
#include "ir/print.h"
#include "project/source_file.h"

#include <unistd.h>

// A front end names a header as it was reached, perhaps through ".." or a link.
typedef struct {
    Arena *arena;
    const char *folder;
    Map resolved;
} Names;

static const char *resolve(Names *names, const char *path) {
    if (!map_get_string(&names->resolved, path))
        map_put_string(names->arena, &names->resolved, path,
                       path_resolve(names->arena, names->folder, path));
    return map_get_string(&names->resolved, path);
}

static void resolve_place(Names *names, Location *place, Location fallback) {
    *place = place->file ? *place : fallback;
    place->file = place->file ? resolve(names, place->file) : NULL;
}

// What has no place of its own is put at the start of the job's file.
static void resolve_result(Names *names, Result *result, const Job *job) {
    Location start = {.file = job->path, .line = 1, .column = 1};
    EACH(each, &result->findings) {
        Finding *finding = *each;
        resolve_place(names, &finding->location, start);
        EACH(note, &finding->notes)
            resolve_place(names, &note->location, finding->location);
        EACH(edit, &finding->fix.edits)
            resolve_place(names, &edit->location, (Location){0});
    }
    EACH(kernel, &result->coverage.kernels)
        resolve_place(names, &kernel->subject.location, start);
    EACH(gap, &result->coverage.gaps) {
        resolve_place(names, &gap->subject.location, start);
        resolve_place(names, &gap->location, gap->subject.location);
    }
}

// Replaces the result's findings and coverage, and adds to its cost.
static IrUnit *examine(Arena *arena, const Settings *settings, const Job *job,
                       const AnalysisOptions *analysis, Result *result) {
    double started = cpu_seconds();
    IrUnit *unit =
        job->language == LANGUAGE_FORTRAN ? fortran_load(arena, job) : cuda_load(arena, job);
    double loaded = cpu_seconds();
    if (unit->status != STATUS_FAILED && settings->dump_ir) {
        result->ir = ir_print(unit);
    } else if (unit->status != STATUS_FAILED && job->is_linked) {
        result->object = object_write(unit, settings->folder);
        unit->lacks_body = false; // only the check of the object can tell
        loaded = cpu_seconds();
    } else if (unit->status != STATUS_FAILED) {
        result->findings = analyze(unit, analysis);
        result->coverage = unit->coverage;
    }
    result->cost.precompiling += unit->precompile_seconds;
    result->cost.parsing += loaded - started - unit->precompile_seconds;
    result->cost.analysis += cpu_seconds() - loaded;
    return unit;
}

Result check_job(Arena *arena, const Settings *settings, const Job *job,
                 const AnalysisOptions *analysis) {
    Bytes text;
    const char *problem =
        source_file_read(arena, settings, path_resolve(arena, settings->folder, job->path), &text);
    if (problem)
        return (Result){.status = STATUS_FAILED, .reason = problem};

    Result result = {0};
    IrUnit *unit = examine(arena, settings, job, analysis, &result);
    result.status = unit->status;
    result.reason = unit->reason;
    result.missing_header = unit->missing_header;
    result.inputs = unit->system_inputs;
    EACH(input, &result.inputs)
        if (settings->overlays.count && access(*input, F_OK) != 0)
            PUSH(arena, &result.absent, path_join(arena, settings->folder, *input));
    EACH(source, &unit->sources)
        PUSH(arena, &result.inputs, source->path);
    if (unit->lacks_body) {
        Job *thorough = arena_copy(arena, job, sizeof *job);
        thorough->library_bodies = true;
        unit->close(unit);
        examine(arena, settings, thorough, analysis, &result);
    }

    Names names = {.arena = arena, .folder = settings->folder};
    resolve_result(&names, &result, job);
    EACH(source, &unit->sources)
        PUSH(arena, &result.sources,
             {resolve(&names, source->path), stamp_hash(source->text), source->text.size});
    return result;
}

Result check_part(Arena *arena, const Settings *settings, const Program *program,
                  const ProgramPart *part, const AnalysisOptions *analysis) {
    double started = cpu_seconds();
    IrUnit *unit = linker_open(arena, program, part);
    Result result = {.findings = analyze(unit, analysis)};
    result.coverage = unit->coverage;
    result.needs = linker_needs(unit);
    if (result.needs.changed)
        return (Result){.status = STATUS_FAILED,
                        .reason = arena_format(
                            arena, "%s changed while it was being checked; run cudalint again",
                            result.needs.changed)};
    resolve_result(&(Names){.arena = arena, .folder = settings->folder}, &result, part->job);
    result.cost.analysis = cpu_seconds() - started;
    return result;
}
