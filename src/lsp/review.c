// From a report to diagnostics and code actions.
#include "lsp/review.h"

#include "base/path.h"
#include "report/baseline.h"
#include "report/json.h"
#include "report/report.h"
#include "report/suppression.h"

#include <stdlib.h>
#include <string.h>

enum {
    LSP_ERROR = 1,
    LSP_WARNING,
    LSP_INFORMATION,
};

typedef struct {
    const ReviewRequest *request;
    Report *report;
    const char *path; // the document's, resolved
} Reviewer;

static cJSON *position_of(Position position) {
    return OBJECT(NUMBER("line", position.line - 1), NUMBER("character", position.column - 1));
}

static JsonMember range_of_span(Span span) {
    return MEMBER("range", OBJECT(MEMBER("start", position_of(span.start)),
                                  MEMBER("end", position_of(span.end))));
}

static JsonMember range_of(const Reviewer *reviewer, Location location) {
    const Source *source = source_get(&reviewer->report->sources, location.file);
    return range_of_span(source_span(source, location, reviewer->request->unit));
}

static const char *uri_of(const Reviewer *reviewer, const char *path) {
    Arena *arena = reviewer->report->arena;
    return text_equal(path, reviewer->path)
               ? reviewer->request->uri
               : arena_format(arena, "file://%s", uri_encode(arena, path));
}

static void add_related(const Reviewer *reviewer, cJSON *list, Location location,
                        const char *message) {
    cJSON *place =
        OBJECT(range_of(reviewer, location), TEXT("uri", uri_of(reviewer, location.file)));
    cJSON_AddItemToArray(list, OBJECT(MEMBER("location", place), TEXT("message", message)));
}

static cJSON *diagnostic_of(const Reviewer *reviewer, const Finding *finding, Location shown) {
    static const int severities[] = {LSP_INFORMATION, LSP_WARNING, LSP_ERROR};
    cJSON *related = cJSON_CreateArray();
    if (!text_equal(finding->location.file, shown.file))
        add_related(reviewer, related, finding->location, finding->message);
    EACH(note, &finding->notes)
        add_related(reviewer, related, note->location, note->message);
    return OBJECT(range_of(reviewer, shown), NUMBER("severity", severities[finding->severity]),
                  TEXT("source", "cudalint"), TEXT("code", finding->rule),
                  TEXT("message", report_message_with_help(reviewer->report, finding)),
                  MEMBER("relatedInformation", related));
}

static cJSON *action_of(const Reviewer *reviewer, const Fix *fix) {
    cJSON *edits = cJSON_CreateArray();
    EACH(edit, &fix->edits)
        cJSON_AddItemToArray(
            edits, OBJECT(range_of(reviewer, edit->location), TEXT("newText", edit->text)));
    cJSON *changes = OBJECT(MEMBER(uri_of(reviewer, fix->edits.items->location.file), edits));
    return OBJECT(TEXT("title", fix->title ? fix->title : "apply the fix"),
                  TEXT("kind", "quickfix"), BOOLEAN("isPreferred", fix->certain),
                  MEMBER("edit", OBJECT(MEMBER("changes", changes))));
}

static cJSON *actions_of(const Reviewer *reviewer, const Finding *finding) {
    Arena *arena = reviewer->report->arena;
    const Source *source = source_get(&reviewer->report->sources, finding->location.file);
    Fix silence = {.title = arena_format(arena, "ignore %s on this line", finding->rule)};
    PUSH(arena, &silence.edits, suppression_edit(arena, source, finding));
    cJSON *actions =
        json_list_of(finding->fix.edits.count ? action_of(reviewer, &finding->fix) : NULL);
    cJSON_AddItemToArray(actions, action_of(reviewer, &silence));
    return actions;
}

// A finding in a header is shown where this document leads to it, if it does.
static Location place_in_document(const Reviewer *reviewer, const Finding *finding) {
    if (text_equal(finding->location.file, reviewer->path))
        return finding->location;
    EACH(note, &finding->notes)
        if (text_equal(note->location.file, reviewer->path))
            return note->location;
    return (Location){0};
}

cJSON *review_problem(Arena *arena, const char *reason, uint32_t line) {
    return OBJECT(range_of_span((Span){{line, 1}, {line + 1, 1}}),
                  NUMBER("severity", LSP_INFORMATION), TEXT("source", "cudalint"),
                  TEXT("message", arena_format(arena, "not fully analysed: %s", reason)));
}

// The line that a compile error in the reason names, if it is in this document.
static uint32_t line_in_reason(const Reviewer *reviewer, const char *reason) {
    const char *name = arena_format(reviewer->report->arena, "%s:", path_name(reviewer->path));
    const char *mention = strstr(reason, name);
    unsigned long line = mention ? strtoul(mention + strlen(name), NULL, 10) : 0;
    const Source *source = source_get(&reviewer->report->sources, reviewer->path);
    return line >= 1 && line <= source->line_starts.count ? (uint32_t)line : 1;
}

// A broken database comes before the errors that it may have caused in the document.
static cJSON *problem_of(const Reviewer *reviewer) {
    Report *report = reviewer->report;
    const char *reason = NULL;
    EACH(each, &report->files) {
        const Target *file = *each;
        if (file->result.status == STATUS_ANALYZED)
            continue;
        if (!text_equal(file->path, reviewer->path))
            reason = arena_format(report->arena, "%s: %s", file->name, report_reason(report, file));
        else if (!reason)
            reason = report_reason(report, file);
    }
    return reason ? review_problem(report->arena, reason, line_in_reason(reviewer, reason)) : NULL;
}

static cJSON *gap_of(const Reviewer *reviewer, const Gap *gap) {
    cJSON *place = OBJECT(range_of(reviewer, gap->location),
                          TEXT("uri", uri_of(reviewer, gap->location.file)));
    return OBJECT(TEXT("subject", gap->subject.name ? gap->subject.name : ""),
                  MEMBER("location", place), TEXT("kind", gap_kind_name(gap->kind)),
                  TEXT("reason", gap->reason), TEXT("cure", gap->cure));
}

// Only what the document itself defines is counted. One that is excluded has no target.
static cJSON *coverage_of(const Reviewer *reviewer) {
    const Report *report = reviewer->report;
    const Target *target = map_get_string(&report->plan->by_path, reviewer->path);
    if (!target)
        return NULL;
    cJSON *gaps = cJSON_CreateArray();
    EACH(gap, &report->tally.gaps)
        if (text_equal(gap->subject.location.file, reviewer->path))
            cJSON_AddItemToArray(gaps, gap_of(reviewer, gap));
    const FileTally *own = map_get_string(&report->tally.by_file, reviewer->path);
    bool lacks_toolkit = !target->job.toolkit && target->job.language != LANGUAGE_FORTRAN &&
                         target->result.status == STATUS_FAILED && !report->plan->toolkit;
    return OBJECT(NUMBER("kernels", own ? own->kernels : 0),
                  NUMBER("checked", own ? own->checked : 0), MEMBER("gaps", gaps),
                  BOOLEAN("toolkitMissing", lacks_toolkit));
}

static void add_paths(cJSON *inputs, const Strings *paths) {
    EACH(path, paths)
        cJSON_AddItemToArray(inputs, cJSON_CreateString(*path));
}

// A folder's time changes when a file appears in it, which may be a missing header or module.
static cJSON *inputs_of(const Reviewer *reviewer) {
    cJSON *inputs = cJSON_CreateArray();
    const Plan *plan = reviewer->report->plan;
    add_paths(inputs, &plan->workspace.consulted);
    if (reviewer->request->baseline)
        add_paths(inputs, &STRINGS(reviewer->request->baseline));
    EACH(target, &plan->targets) {
        const Result *result = &(*target)->result;
        EACH(source, &result->sources)
            if (!text_equal(source->path, reviewer->path))
                add_paths(inputs, &STRINGS(source->path));
        add_paths(inputs, &result->absent);
        if (result->missing_header)
            add_paths(inputs, &plan->workspace.walked);
        if ((*target)->job.language == LANGUAGE_FORTRAN)
            add_paths(inputs, &STRINGS(path_folder(plan->arena, (*target)->path)));
    }
    return inputs;
}

// Some editors hand over every C++ file, whether it has to do with CUDA or not.
static bool is_plain_host_code(Arena *arena, const Settings *settings, const char *path) {
    SourceKind kind = source_kind(path);
    Bytes text;
    if ((!kind_is_host(kind) && kind != KIND_HEADER) ||
        source_file_read(arena, settings, path, &text))
        return false;
    Glance glance = source_glance(arena, text.data);
    return !glance.device_code && !glance.cuda_calls && !strstr(text.data, "__device__");
}

static void apply_baseline(Report *report, const char *path) {
    const char *problem = baseline_apply(report, path);
    if (problem)
        PUSH(report->arena, &report->files, plan_add_fault(report->plan, path, problem));
}

cJSON *review_document(Arena *arena, const ReviewRequest *request) {
    const char *path = path_resolve(arena, "/", request->settings->paths.items[0]);
    if (is_plain_host_code(arena, request->settings, path))
        return cJSON_CreateObject();
    Plan *plan = plan_create(arena, request->settings);
    if (request->settings->whole_program && plan->targets.count + plan->host_files.count < 2)
        return cJSON_CreateObject();
    Reviewer reviewer = {request, report_run_plan(plan), path};
    if (request->baseline)
        apply_baseline(reviewer.report, request->baseline);
    cJSON *findings = cJSON_CreateArray();
    EACH(finding, &reviewer.report->findings) {
        Location shown = place_in_document(&reviewer, *finding);
        if (shown.file)
            cJSON_AddItemToArray(
                findings, OBJECT(MEMBER("diagnostic", diagnostic_of(&reviewer, *finding, shown)),
                                 MEMBER("actions", actions_of(&reviewer, *finding))));
    }
    return OBJECT(MEMBER("findings", findings), MEMBER("problem", problem_of(&reviewer)),
                  MEMBER("coverage", coverage_of(&reviewer)),
                  MEMBER("inputs", inputs_of(&reviewer)));
}
