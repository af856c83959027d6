// cudalint's own JSON, as docs/report.schema.json defines it.
#include "report/format.h"
#include "report/json.h"

enum {
    REPORT_VERSION = 1
};

static cJSON *with_place(Report *report, cJSON *object, Location location) {
    const Source *source = source_get(&report->sources, location.file);
    Span span = source_span(source, location, UNIT_CHARACTERS);
    return EXTENDED(object, TEXT("file", source->name), NUMBER("line", span.start.line),
                    NUMBER("column", span.start.column), NUMBER("end_line", span.end.line),
                    NUMBER("end_column", span.end.column));
}

static cJSON *place_of(Report *report, Location location) {
    return with_place(report, cJSON_CreateObject(), location);
}

static cJSON *fix_of(Report *report, const Fix *fix) {
    cJSON *edits = cJSON_CreateArray();
    EACH(edit, &fix->edits)
        cJSON_AddItemToArray(edits, EXTENDED(place_of(report, edit->location),
                                             NUMBER("offset", edit->location.offset),
                                             NUMBER("length", edit->location.length),
                                             TEXT("text", edit->text)));
    return OBJECT(TEXT("title", fix->title ? fix->title : ""), BOOLEAN("certain", fix->certain),
                  MEMBER("edits", edits));
}

static cJSON *finding_of(Report *report, const Finding *finding) {
    cJSON *notes = cJSON_CreateArray();
    EACH(note, &finding->notes)
        cJSON_AddItemToArray(
            notes, EXTENDED(place_of(report, note->location), TEXT("message", note->message)));
    const Strings *names = map_get_pointer(&report->units, finding);
    cJSON *units = names ? cJSON_CreateStringArray(names->items, (int)names->count) : NULL;
    cJSON *words = OBJECT(
        TEXT("rule", finding->rule), TEXT("category", catalog_find(finding->rule)->category),
        TEXT("severity", severity_name(finding->severity)), TEXT("message", finding->message),
        TEXT("help", finding->help ? finding->help : ""), TEXT("callee", finding->callee));
    return EXTENDED(with_place(report, words, finding->location), MEMBER("notes", notes),
                    MEMBER("fix", finding->fix.edits.count ? fix_of(report, &finding->fix) : NULL),
                    MEMBER("units", units));
}

static cJSON *file_of(Report *report, const Target *file) {
    FileStatus status = file->result.status;
    cJSON *guessed = file->guessed.count ? cJSON_CreateArray() : NULL;
    EACH(folder, &file->guessed)
        cJSON_AddItemToArray(guessed, cJSON_CreateString(plan_name(report->plan, *folder)));
    return OBJECT(TEXT("path", file->name), TEXT("status", status_name(status)),
                  TEXT("reason", status == STATUS_ANALYZED ? NULL : report_reason(report, file)),
                  TEXT("through", file->through ? file->through->name : NULL),
                  MEMBER("guessed_includes", guessed));
}

static cJSON *coverage_of(Report *report, const Tally *tally) {
    cJSON *gaps = cJSON_CreateArray();
    EACH(gap, &tally->gaps)
        cJSON_AddItemToArray(
            gaps, EXTENDED(place_of(report, gap->location),
                           TEXT("subject", gap->subject.name ? gap->subject.name : ""),
                           MEMBER("definition", place_of(report, gap->subject.location)),
                           TEXT("kind", gap_kind_name(gap->kind)), TEXT("reason", gap->reason),
                           TEXT("cure", gap->cure ? gap->cure : "")));
    return OBJECT(NUMBER("kernels", tally->kernels), NUMBER("checked", tally->checked),
                  BOOLEAN("complete", !tally->gaps.count && report_is_complete(report)),
                  MEMBER("gaps", gaps));
}

const char *format_json(Report *report) {
    cJSON *findings = cJSON_CreateArray(), *files = cJSON_CreateArray();
    EACH(finding, &report->findings)
        cJSON_AddItemToArray(findings, finding_of(report, *finding));
    EACH(file, &report->files)
        cJSON_AddItemToArray(files, file_of(report, *file));
    cJSON *root =
        OBJECT(NUMBER("version", REPORT_VERSION), MEMBER("findings", findings),
               MEMBER("files", files), MEMBER("coverage", coverage_of(report, &report->tally)),
               NUMBER("suppressed", report->suppressed), NUMBER("baselined", report->baselined));
    return arena_format(report->arena, "%s\n", json_finish(report->arena, root, true));
}
