// Turns one job into its result.
#include "project/check.h"

#include "base/map.h"
#include "base/path.h"
#include "base/process.h"
#include "cuda/frontend.h"
#include "fortran/frontend.h"
#include "ir/print.h"
#include "project/source_file.h"

#include <string.h>
#include <unistd.h>

// A front end names a header as it was reached, perhaps through ".." or a link.
typedef struct {
    Arena *arena;
    const char *folder;
    const Job *job;
    Map resolved;
} Names;

static const char *resolve(Names *names, const char *path) {
    if (!map_get_string(&names->resolved, path))
        map_put_string(names->arena, &names->resolved, path,
                       path_resolve(names->arena, names->folder, path));
    return map_get_string(&names->resolved, path);
}

// What has no place of its own is put at the start of the job's file.
static void resolve_place(Location *place, const Location *whole, void *context) {
    Names *names = context;
    if (!place->file)
        *place = whole ? *whole : (Location){.file = names->job->path, .line = 1, .column = 1};
    place->file = place->file ? resolve(names, place->file) : NULL;
}

// Replaces the result's findings and coverage, and adds to its cost. The unit is closed.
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
    if (unit->close)
        unit->close(unit);
    result->cost.precompiling += unit->precompile_seconds;
    result->cost.parsing += loaded - started - unit->precompile_seconds;
    result->cost.analysis += cpu_seconds() - loaded;
    return unit;
}

static void examine_with_bodies(Arena *arena, const Settings *settings, Job job,
                                const AnalysisOptions *analysis, Result *result) {
    job.library_bodies = true;
    const IrUnit *unit = examine(arena, settings, &job, analysis, result);
    if (unit->status > result->status) {
        result->status = unit->status;
        result->reason = unit->reason;
    }
}

Result check_job(Arena *arena, const Settings *settings, const Job *job,
                 const AnalysisOptions *analysis) {
    Bytes text;
    const char *problem =
        source_file_read(arena, settings, path_resolve(arena, settings->folder, job->path), &text);
    if (problem)
        return (Result){.status = STATUS_FAILED, .reason = problem};

    Result result = {0};
    AnalysisOptions first_try = *analysis;
    first_try.needs_every_body = true;
    IrUnit *unit = examine(arena, settings, job, &first_try, &result);
    result.status = unit->status;
    result.reason = unit->reason;
    result.missing_header = unit->missing_header;
    result.inputs = unit->system_inputs;
    EACH(input, &result.inputs)
        if (settings->overlays.count && access(*input, F_OK) != 0)
            PUSH(arena, &result.absent, path_join(arena, settings->folder, *input));
    EACH(source, &unit->sources)
        PUSH(arena, &result.inputs, source->path);
    if (unit->lacks_body)
        examine_with_bodies(arena, settings, *job, analysis, &result);

    Names names = {.arena = arena, .folder = settings->folder, .job = job};
    result_visit_places(&result, resolve_place, &names);
    EACH(source, &unit->sources)
        PUSH(arena, &result.sources,
             {resolve(&names, source->path), stamp_hash(source->text), source->text.size});
    return result;
}

void check_place_result(Arena *arena, const Settings *settings, const Job *job, Result *result) {
    result_visit_places(result, resolve_place, &(Names){arena, settings->folder, job, {0}});
}

Result check_part(Arena *arena, const Program *program, const ProgramPart *part,
                  const AnalysisOptions *analysis, const Store *store) {
    Tracer tracer = {.arena = arena};
    IrUnit *unit = linker_open(arena, program, part, &tracer);
    Result result = {.findings = analyze(unit, analysis)};
    result.coverage = unit->coverage;
    result.needs = linker_needs(unit);
    result.trace = tracer.trace;
    if (result.needs.changed)
        return (Result){.status = STATUS_FAILED,
                        .reason = arena_format(
                            arena, "%s changed while it was being checked; run cudalint again",
                            result.needs.changed)};
    if (store->folder)
        trace_save_sources(&tracer.trace, unit, store);
    return result;
}

typedef struct {
    Tracer tracer;
    bool is_lost; // a place was on a line that has changed
} Revival;

static void move_place(Location *place, const Location *whole, void *context) {
    (void)whole;
    Revival *revival = context;
    revival->is_lost |= !trace_move(&revival->tracer, place);
}

static bool names_by_place(Arena *arena, const Result *result) {
    Builder words =
        result_encode(arena, &(Result){.findings = result->findings, .coverage = result->coverage});
    return memmem(words.items, words.count, NAMED_BY_PLACE, strlen(NAMED_BY_PLACE));
}

bool check_stands(Arena *arena, const Program *program, const ProgramPart *part, const Store *store,
                  Result *earlier) {
    Revival revival = {{.arena = arena, .earlier = &earlier->trace, .store = *store}, false};
    IrUnit *unit = linker_open(arena, program, part, &revival.tracer);
    if (!trace_repeat(&revival.tracer, unit) || linker_needs(unit).changed)
        return false;
    result_visit_places(earlier, move_place, &revival);
    earlier->needs.questions = linker_needs(unit).questions;
    return !revival.is_lost && !names_by_place(arena, earlier);
}
