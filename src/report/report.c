// Merges the results of all files into one report.
#include "report/report.h"

#include "base/path.h"
#include "project/run.h"
#include "report/fold.h"
#include "report/suppression.h"

#include <string.h>

typedef struct {
    Report *report;
    Suppressions suppressions;
    Map by_place;  // a rule and a place -> its fold
    Map silenced;  // by the same keys
    Map withdrawn; // by the same keys
    Map unsettled; // by the same keys
    Map reviewed;  // paths
    Folds folds;
} Merge;

// A file that was not asked for contributes the findings that involve a file that was.
static bool is_wanted(Plan *plan, const Target *target, const Finding *finding) {
    const char *file = finding->location.file;
    if (!target->asked_for &&
        (text_equal(file, target->path) ||
         (plan->settings->whole_program && map_get_string(&plan->by_path, file))))
        EACH(note, &finding->notes)
            if (plan_was_asked_for(plan, note->location.file))
                return true;
    return plan_concerns_user(plan, target, file);
}

static bool is_in_directive(const Source *source, uint32_t line) {
    for (Bytes before;
         (before = source_line(source, line - 1)).size && before.data[before.size - 1] == '\\';)
        line--;
    const char *text = source_line(source, line).data;
    return text[strspn(text, " \t")] == '#';
}

// A comment at the end of a line stays there when a line is added after it.
static size_t comment_length(const char *rest) {
    return text_starts_with(rest + strspn(rest, " \t"), "//") ? strcspn(rest, "\r\n") : 0;
}

// Gives an edit its line and column and the file's line ends. Returns whether it is safe to offer:
// a macro's definition has other uses, and someone else's code is not ours to change.
static bool complete_edit(Report *report, const Target *target, Edit *edit) {
    Location place = edit->location;
    if (!place.file || place.in_macro || !plan_concerns_user(report->plan, target, place.file))
        return false;
    const Source *source = source_get(&report->sources, place.file);
    if ((size_t)place.offset + place.length > source->text.size)
        return false;
    if (!place.length && strspn(edit->text, "\r\n"))
        place.offset += (uint32_t)comment_length(source->text.data + place.offset);
    edit->location = source_location(source, place.offset, place.length);
    Builder text = {0};
    for (const char *at = edit->text; *at; at++) {
        if (*at == '\n')
            builder_format(report->arena, &text, "%s", source_line_end(source));
        else if (!text_starts_with(at, "\r\n"))
            builder_append(report->arena, &text, at, 1);
    }
    edit->text = builder_text(&text);
    return !is_in_directive(source, edit->location.line);
}

static void complete_finding(Report *report, const Target *target, Finding *finding) {
    bool safe = true;
    EACH(edit, &finding->fix.edits)
        safe = safe && text_equal(edit->location.file, finding->fix.edits.items->location.file) &&
               complete_edit(report, target, edit);
    if (!safe)
        finding->fix = (Fix){0};
}

static const char *key_of(Arena *arena, const Finding *finding) {
    return arena_format(arena, "%s:%s", finding->rule, location_key(arena, finding->location));
}

static bool has_read(const Target *target, const char *path) {
    EACH(source, &target->result.sources)
        if (text_equal(source->path, path))
            return true;
    return false;
}

// A source file keeps its own configuration when another file's run leads into it.
static const Config *config_for(const Plan *plan, const Target *target, const char *path) {
    const Target *own = map_get_string(&plan->by_path, path);
    return own && !has_read(target, path) ? own->config : target->config;
}

// Whether the finding is wanted, and no comment silences it. Gives it its configured severity.
static bool admit(Merge *merge, const Target *target, Finding *finding) {
    Report *report = merge->report;
    const RuleInfo *rule = catalog_find(finding->rule);
    const Config *config = config_for(report->plan, target, finding->location.file);
    if (!rule || !config_enables(config, rule) || !is_wanted(report->plan, target, finding))
        return false;
    const char *key = key_of(report->arena, finding);
    if (finding->standing == STANDING_WITHDRAWS)
        return false;
    finding->severity = config_severity(config, rule, finding->severity);
    bool is_silenced = suppressions_silence(&merge->suppressions, finding);
    if (!tally_upholds(&report->tally, report->arena, finding) ||
        map_get_string(&merge->withdrawn, key) ||
        (finding->left_by.count && !map_get_string(&merge->unsettled, key)))
        return false;
    if (is_silenced && plan_reports_on(report->plan, finding->location.file))
        map_add_string(report->arena, &merge->silenced, key);
    return !is_silenced;
}

// A finding that stands for several tells of the first whose run went through more than one file.
static void note_units(Report *report, const Finding *kept, const Target *target,
                       const Finding *made) {
    if (!made->other_files || map_get_pointer(&report->units, kept))
        return;
    Strings *units = NEW(report->arena, Strings);
    PUSH(report->arena, units, target->name);
    EACH(path, made->other_files)
        PUSH(report->arena, units,
             plan_name(report->plan, path_resolve(report->arena, "/", *path)));
    map_put_pointer(report->arena, &report->units, kept, units);
}

// Of the findings that several files make at one place, the first of the most severe stands. Only
// a file that holds the place can tell whether a fix is right there.
static void add_fold(Merge *merge, const Target *target, Fold *fold) {
    Arena *arena = merge->report->arena;
    const char *key = key_of(arena, fold->kept);
    Fold *known = map_get_string(&merge->by_place, key);
    if (!known && fold->kept->standing == STANDING_RAISES && fold->kept->left_by.count)
        return;
    if (!known || known->kept->severity < fold->kept->severity) {
        fold->kept->fix.certain &= has_read(target, fold->kept->location.file);
        complete_finding(merge->report, target, fold->kept);
        if (known && fold->kept->standing == STANDING_RAISES) {
            fold->kept->fix = known->kept->fix;
            fold->kept->help = known->kept->help;
        }
        map_put_pointer(arena, &merge->report->finders, fold->kept, target);
    }
    note_units(merge->report,
               known && known->kept->severity >= fold->kept->severity ? known->kept : fold->kept,
               target, fold->kept);
    if (!known) {
        map_put_string(arena, &merge->by_place, key, fold);
        PUSH(arena, &merge->folds, fold);
        return;
    }
    if (known->kept->severity < fold->kept->severity)
        known->kept = fold->kept;
    EACH(folded, &fold->folded)
        PUSH(arena, &known->folded, *folded);
}

typedef struct {
    const Target *target;
    Fold *fold;
} Visitor;

typedef VECTOR(Visitor) Visitors;

// What a file finds in another's code waits in `visitors`, so that the other has the first word.
static void add_findings(Merge *merge, const Target *target, const Findings *findings,
                         Visitors *visitors) {
    Findings admitted = {0};
    EACH(finding, findings)
        if (admit(merge, target, *finding))
            PUSH(merge->report->arena, &admitted, *finding);
    Folds folds = folds_of(merge->report->arena, &admitted);
    EACH(fold, &folds) {
        if (visitors && !has_read(target, (*fold)->kept->location.file))
            PUSH(merge->report->arena, visitors, {target, *fold});
        else
            add_fold(merge, target, *fold);
    }
}

static const char *key_in(Arena *arena, const Finding *finding, const char *function) {
    return arena_format(arena, "%s %s", key_of(arena, finding), function);
}

static bool is_unsettled(Arena *arena, const Map *settled, const Finding *finding) {
    EACH(function, &finding->left_by)
        if (!map_get_string(settled, key_in(arena, finding, *function)))
            return true;
    return !finding->left_by.count && finding->standing != STANDING_WITHDRAWS;
}

static void hear_callers(Merge *merge) {
    Plan *plan = merge->report->plan;
    Map settled = {0};
    EACH(target, &plan->targets)
        EACH(each, &(*target)->result.findings) {
            const Finding *finding = *each;
            if (finding->standing == STANDING_WITHDRAWS && !finding->settled_for.count)
                map_add_string(plan->arena, &merge->withdrawn, key_of(plan->arena, finding));
            EACH(function, &finding->settled_for)
                map_add_string(plan->arena, &settled, key_in(plan->arena, finding, *function));
        }
    EACH(target, &plan->targets)
        EACH(finding, &(*target)->result.findings)
            if (is_unsettled(plan->arena, &settled, *finding))
                map_add_string(plan->arena, &merge->unsettled, key_of(plan->arena, *finding));
}

static void add_all_findings(Merge *merge) {
    Plan *plan = merge->report->plan;
    hear_callers(merge);
    Visitors visitors = {0};
    EACH(target, &plan->targets)
        add_findings(merge, *target, &(*target)->result.findings, &visitors);
    EACH(visitor, &visitors)
        add_fold(merge, visitor->target, visitor->fold);
}

// A folded finding is mentioned once, and not at all if another file reports it in its own right.
static Finding *with_folded_notes(Merge *merge, const Fold *fold) {
    Arena *arena = merge->report->arena;
    Fold fresh = {.kept = fold->kept};
    EACH(folded, &fold->folded) {
        const char *key = key_of(arena, *folded);
        if (map_add_string(arena, &merge->by_place, key))
            PUSH(arena, &fresh.folded, *folded);
    }
    fold_add_notes(arena, &fresh);
    return fold->kept;
}

// A comment in a header may serve an includer that this run did not see, so only a file that was
// fully analysed on its own can have unused ones.
static void review_comments(Merge *merge, const Target *target) {
    Plan *plan = merge->report->plan;
    EACH(source, &target->result.sources) {
        if (map_get_string(&merge->reviewed, source->path) ||
            !plan_concerns_user(plan, target, source->path))
            continue;
        map_add_string(plan->arena, &merge->reviewed, source->path);
        const Target *own = map_get_string(&plan->by_path, source->path);
        bool whole = own && own->result.sources.count && own->result.status == STATUS_ANALYZED &&
                     !kind_is_header(source_kind(own->path));
        Findings complaints = {0};
        suppressions_review(&merge->suppressions, source->path, (own ? own : target)->config, whole,
                            &complaints);
        add_findings(merge, target, &complaints, NULL);
    }
}

static int compare_findings(const void *left_item, const void *right_item) {
    const Finding *left = *(Finding *const *)left_item;
    const Finding *right = *(Finding *const *)right_item;
    int order = location_compare(left->location, right->location);
    return order ? order : strcmp(left->rule, right->rule);
}

static Report *report_create(Plan *plan) {
    Report *report = NEW(plan->arena, Report);
    *report = (Report){.arena = plan->arena, .plan = plan, .sources = {.plan = plan}};
    report->tally = tally_create(plan);
    Merge merge = {.report = report, .suppressions = {.sources = &report->sources}};
    add_all_findings(&merge);
    EACH(target, &plan->targets)
        if ((*target)->asked_for && !(*target)->is_companion && !(*target)->is_elsewhere)
            PUSH(plan->arena, &report->files, *target);
    EACH(target, &plan->targets)
        review_comments(&merge, *target);
    EACH(fold, &merge.folds) {
        Finding *finding = with_folded_notes(&merge, *fold);
        if (plan_reports_on(plan, finding->location.file))
            PUSH(plan->arena, &report->findings, finding);
    }
    SORT(&report->findings, compare_findings);
    report->suppressed = merge.silenced.count;
    return report;
}

Report *report_run(Arena *arena, const Settings *settings) {
    return report_run_plan(plan_create(arena, settings));
}

Report *report_run_plan(Plan *plan) {
    run_plan(plan);
    return report_create(plan);
}

bool report_is_complete(const Report *report) {
    EACH(file, &report->files)
        if ((*file)->result.status != STATUS_ANALYZED)
            return false;
    return true;
}

const char *status_name(FileStatus status) {
    static const char *const names[] = {"analyzed", "partial", "failed"};
    return names[status];
}

const char *report_reason(Report *report, const Target *file) {
    const char *reason = file->result.reason ? file->result.reason : "the cause is unknown";
    if (file->through)
        return arena_format(report->arena, "it is checked through %s: %s", file->through->name,
                            reason);
    if (file->hint && file->result.sources.count)
        return arena_format(report->arena, "%s (%s)", reason, file->hint);
    return reason;
}

const char *report_place(Report *report, Location location) {
    const Source *source = source_get(&report->sources, location.file);
    Position start = source_span(source, location, UNIT_CHARACTERS).start;
    return arena_format(report->arena, "%s:%u:%u", source->name, start.line, start.column);
}

const char *report_message_with_help(Report *report, const Finding *finding) {
    return finding->help
               ? arena_format(report->arena, "%s\nhelp: %s", finding->message, finding->help)
               : finding->message;
}

const char *report_root(Report *report) {
    const char *folder = report->plan->settings->folder;
    const char *repository = workspace_repository(&report->plan->workspace, folder);
    return repository ? repository : folder;
}

const char *report_repository_path(Report *report, const char *path) {
    const char *inside = path_inside(report_root(report), path);
    return !inside ? path : *inside ? inside : ".";
}
