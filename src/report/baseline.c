// Reads, matches and writes baselines.
#include "report/baseline.h"

#include "base/path.h"
#include "project/json_file.h"
#include "report/json.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    BASELINE_VERSION = 1,
    LONGEST_CODE = 200,
};

typedef struct {
    const char *rule, *file;
    const char *code;    // the line, without comments or spacing
    const char *context; // a hash of the lines around it, which tells equal lines apart
    const char *through; // the file whose check found it, if that is another; or NULL
} Known;

typedef VECTOR(Known) Baseline;

static const char *code_on(Arena *arena, const Source *source, uint32_t number) {
    const char *comment = source_kind(source->path) == KIND_FORTRAN ? "!" : "//";
    Bytes line = source_line(source, number);
    char code[LONGEST_CODE + 1];
    size_t length = 0;
    for (size_t at = 0; at < line.size && length < LONGEST_CODE; at++) {
        if (text_starts_with(line.data + at, comment))
            break;
        if (line.data[at] > ' ' && line.data[at] < '\x7f')
            code[length++] = line.data[at];
    }
    return arena_substring(arena, code, length);
}

static const char *hashed(Arena *arena, const char *text) {
    return arena_format(arena, "%016llx", (unsigned long long)XXH3_64bits(text, strlen(text)));
}

static const char *neighbour(Arena *arena, const Source *source, int64_t line, int step) {
    const char *code = "";
    while (!*code && (line += step) >= 1 && (size_t)line <= source->line_starts.count)
        code = code_on(arena, source, (uint32_t)line);
    return code;
}

// The path from the baseline's folder, so that the file holds wherever the project is checked out.
static const char *path_from(Arena *arena, const char *folder, const char *path) {
    const char *up = "";
    for (; !path_inside(folder, path); folder = path_folder(arena, folder))
        up = arena_format(arena, "../%s", up);
    return unicode_valid(arena, arena_format(arena, "%s%s", up, path_inside(folder, path)));
}

static Known known_of(Report *report, const Finding *finding, const char *file) {
    Arena *arena = report->arena;
    const Source *source = source_get(&report->sources, finding->location.file);
    uint32_t line = finding->location.line;
    const char *around = arena_format(arena, "%s\n%s", neighbour(arena, source, line, -1),
                                      neighbour(arena, source, line, 1));
    return (Known){finding->rule, file, code_on(arena, source, line), hashed(arena, around), NULL};
}

static Baseline baseline_of(Report *report, const char *path) {
    Arena *arena = report->arena;
    const char *folder = path_folder(arena, path);
    Baseline baseline = {0};
    EACH(finding, &report->findings) {
        const char *file = (*finding)->location.file;
        const Target *finder = map_get_pointer(&report->finders, *finding);
        Known known = known_of(report, *finding, path_from(arena, folder, file));
        if (!text_equal(finder->path, file))
            known.through = path_from(arena, folder, finder->path);
        PUSH(arena, &baseline, known);
    }
    return baseline;
}

static size_t *counter(Arena *arena, Map *counts, const Known *known, bool with_context) {
    const char *key = arena_format(arena, "%s\n%s\n%s\n%s", known->rule, known->file, known->code,
                                   with_context ? known->context : "");
    return MAP_VALUE(arena, counts, key, size_t);
}

static const char *read_baseline(Arena *arena, const char *path, Baseline *baseline) {
    const char *problem = NULL;
    cJSON *tree = json_file_read(arena, path, &problem);
    if (!tree)
        return problem;
    const cJSON *list = cJSON_GetObjectItem(tree, "baseline");
    bool valid = cJSON_GetNumberValue(cJSON_GetObjectItem(tree, "version")) == BASELINE_VERSION &&
                 cJSON_IsArray(list);
    JSON_EACH(item, list) {
        Known known = {json_copy(arena, item, "rule"), json_copy(arena, item, "file"),
                       json_copy(arena, item, "code"), json_copy(arena, item, "context"),
                       json_copy(arena, item, "through")};
        valid &= known.rule && known.file && known.code && known.context &&
                 (known.through || !json_member(item, "through"));
        PUSH(arena, baseline, known);
    }
    cJSON_Delete(tree);
    return valid ? NULL : "it is not a cudalint baseline of version 1";
}

// For each of `asked`, whether an entry of `excuses` is left to match it. Those among the same
// neighbours match first, so that of two equal lines the added one is new.
static bool *excuse(Arena *arena, const Baseline *excuses, const Baseline *asked) {
    Map counts = {0};
    EACH(known, excuses) {
        ++*counter(arena, &counts, known, true);
        ++*counter(arena, &counts, known, false);
    }
    bool *excused = NEW_ARRAY(arena, bool, asked->count);
    for (int with_context = 1; with_context >= 0; with_context--) {
        for (size_t index = 0; index < asked->count; index++) {
            size_t *left = counter(arena, &counts, &asked->items[index], false);
            size_t *matching = counter(arena, &counts, &asked->items[index], with_context);
            if (excused[index] || !*matching)
                continue;
            excused[index] = true;
            --*left;
            *matching -= matching != left;
        }
    }
    return excused;
}

const char *baseline_apply(Report *report, const char *path) {
    Arena *arena = report->arena;
    Baseline old = {0};
    const char *problem = read_baseline(arena, path, &old);
    if (problem)
        return arena_format(arena, "%s; make a baseline with --write-baseline", problem);
    Baseline now = baseline_of(report, path);
    const bool *excused = excuse(arena, &old, &now);
    report->findings.count = 0;
    for (size_t index = 0; index < now.count; index++)
        if (!excused[index])
            report->findings.items[report->findings.count++] = report->findings.items[index];
    report->baselined = now.count - report->findings.count;
    return NULL;
}

static bool was_read(const Plan *plan, const char *file) {
    EACH(target, &plan->targets)
        EACH(source, &(*target)->result.sources)
            if (text_equal(source->path, file))
                return true;
    return false;
}

// Whether the run fully analysed everything in some folder that holds the file.
static bool covers_surroundings(Report *report, const char *file) {
    const Settings *settings = report->plan->settings;
    bool is_inside = !settings->paths.count && path_inside(settings->folder, file);
    EACH(path, &settings->paths) {
        const char *rest = path_inside(path_resolve(report->arena, settings->folder, *path), file);
        is_inside |= rest && *rest;
    }
    return is_inside && settings->shard_count <= 1 && !settings->excludes.count &&
           report_is_complete(report);
}

// Whether this run would have found the entry again, had it not been fixed.
static bool was_sought(Report *report, const char *folder, const Known *known) {
    Plan *plan = report->plan;
    const char *file = path_join(plan->arena, folder, known->file);
    const char *through = known->through ? path_join(plan->arena, folder, known->through) : file;
    const Target *finder = map_get_string(&plan->by_path, through);
    const Config *config = finder
                               ? finder->config
                               : workspace_config(&plan->workspace, path_folder(plan->arena, file));
    const RuleInfo *rule = catalog_find(known->rule);
    if (!rule || !config || !config_enables(config, rule) || !plan_reports_on(plan, file))
        return false;
    if (finder && finder->result.sources.count)
        return finder->result.status == STATUS_ANALYZED && plan_concerns_user(plan, finder, file) &&
               (!known->through || kind_is_header(source_kind(file)) || was_read(plan, file));
    // Nothing says which file finds it now, so it takes a run over them all.
    bool is_orphan = !known->through || finder || !path_is_file(through);
    return is_orphan && was_read(plan, file) && covers_surroundings(report, file);
}

// Adds to `now` the old entries that this run has neither found again nor shown to be gone.
static void keep_unsought(Report *report, const char *path, const Baseline *old, Baseline *now) {
    Arena *arena = report->arena;
    const char *folder = path_folder(arena, path);
    bool *is_found = excuse(arena, now, old);
    for (size_t index = 0; index < old->count; index++) {
        const Known *known = &old->items[index];
        if (!is_found[index] && path_is_file(path_join(arena, folder, known->file)) &&
            !was_sought(report, folder, known))
            PUSH(arena, now, *known);
    }
}

static int compare_known(const void *left_item, const void *right_item) {
    const Known *left = left_item;
    const Known *right = right_item;
    int order = strcmp(left->file, right->file);
    order = order ? order : strcmp(left->rule, right->rule);
    order = order ? order : strcmp(left->code, right->code);
    order = order ? order : strcmp(left->context, right->context);
    return order ? order
                 : strcmp(left->through ? left->through : "", right->through ? right->through : "");
}

// One sorted entry to a line, so that changes to the file review and merge well.
static Builder printed(Arena *arena, Baseline *baseline) {
    SORT(baseline, compare_known);
    Builder text = {0};
    builder_format(arena, &text, "{\"version\": %d, \"baseline\": [", BASELINE_VERSION);
    EACH(known, baseline) {
        cJSON *item =
            OBJECT(TEXT("file", known->file), TEXT("rule", known->rule), TEXT("code", known->code),
                   TEXT("context", known->context), TEXT("through", known->through));
        builder_format(arena, &text, "%s\n%s", known == baseline->items ? "" : ",",
                       json_finish(arena, item, false));
    }
    builder_format(arena, &text, "\n]}\n");
    return text;
}

const char *baseline_write(Report *report, const char *path) {
    Arena *arena = report->arena;
    Baseline old = {0};
    const char *problem = access(path, F_OK) == 0 ? read_baseline(arena, path, &old) : NULL;
    if (problem)
        return arena_format(arena, "%s; remove it to write a new baseline there", problem);
    Baseline now = baseline_of(report, path);
    keep_unsought(report, path, &old, &now);
    Builder text = printed(arena, &now);
    if (!file_replace(path, text.items, text.count))
        return arena_format(arena, "cannot write it: %s", strerror(errno));
    report->baselined = report->findings.count;
    report->findings.count = 0;
    return NULL;
}

Strings baseline_fingerprints(Report *report) {
    Arena *arena = report->arena;
    Strings fingerprints = {0};
    Map counts = {0};
    EACH(finding, &report->findings) {
        Known known =
            known_of(report, *finding, report_repository_path(report, (*finding)->location.file));
        size_t copy = (*counter(arena, &counts, &known, false))++;
        PUSH(arena, &fingerprints,
             hashed(arena, arena_format(arena, "%s\n%s\n%s\n%zu", known.rule, known.file,
                                        known.code, copy)));
    }
    return fingerprints;
}
