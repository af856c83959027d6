// Applies fixes in rounds. A round edits drafts in memory and checks them again. It stands if every
// file is analysed as fully as before, the fixed findings are gone, and no other has appeared.
// Otherwise its fixes are halved until the guilty ones are found, and the rest are applied. Fixes
// that overlap take turns, since each round starts from the findings of the one before.
#include "fix/repair.h"

#include <string.h>

enum {
    MOST_ROUNDS = 8 // fixes seldom nest more than two deep; this ends any that undo each other
};

// One file's share of an attempt.
typedef struct {
    const Source *source;
    Edits edits;
} Change;

typedef struct {
    Report *before;
    VECTOR(Change *) changes;
    Map change_by_path;
    Map fixed; // findings
} Attempt;

static bool has_read(const Target *target, const char *path) {
    EACH(stamp, &target->result.sources)
        if (text_equal(stamp->path, path))
            return true;
    return false;
}

static const char *edited_file(const Finding *finding) {
    return finding->fix.edits.items->location.file;
}

// Edits are offsets into the text that a worker read, and errors in a file may hide their reasons.
static const char *why_unsound(Report *report, const char *path) {
    uint64_t hash = stamp_hash(source_get(&report->sources, path)->text);
    EACH(target, &report->plan->targets)
        EACH(stamp, &(*target)->result.sources) {
            if (text_equal(stamp->path, path) && stamp->hash != hash)
                return "it changed while it was being checked";
            if (text_equal(stamp->path, path) && (*target)->result.status != STATUS_ANALYZED &&
                (((*target)->asked_for && !(*target)->is_companion) || !(*target)->job.is_linked ||
                 text_equal((*target)->path, path)))
                return "it was not fully analysed";
        }
    return NULL;
}

static bool wants_fix(const Target *target, const Finding *finding) {
    EACH(own, &target->result.findings)
        if ((*own)->fix.certain && text_equal((*own)->rule, finding->rule) &&
            text_equal((*own)->location.file, finding->location.file) &&
            (*own)->location.offset == finding->location.offset)
            return true;
    return false;
}

// What is certain for one file that includes a header may be wrong for another.
static bool all_readers_agree(const Report *report, const Finding *finding) {
    EACH(target, &report->plan->targets)
        if (has_read(*target, edited_file(finding)) && !wants_fix(*target, finding))
            return false;
    return true;
}

static void withhold(Repair *repair, Finding *finding, const char *why) {
    Report *report = repair->report;
    finding->fix.certain = false;
    PUSH(report->arena, &repair->withheld,
         arena_format(report->arena, "%s:%u: the fix for %s was left out: %s",
                      plan_name(report->plan, finding->location.file), finding->location.line,
                      finding->rule, why));
}

static Findings candidates(Repair *repair) {
    Report *report = repair->report;
    Findings found = {0};
    const char *path = NULL, *problem = NULL;
    repair->refusals = repair->withheld = (Strings){0};
    EACH(finding, &report->findings) {
        if (!(*finding)->fix.certain || !(*finding)->fix.edits.count)
            continue;
        if (!text_equal(path, edited_file(*finding))) {
            path = edited_file(*finding);
            problem = why_unsound(report, path);
            if (problem)
                PUSH(report->arena, &repair->refusals,
                     arena_format(report->arena, "%s: not fixed: %s", plan_name(report->plan, path),
                                  problem));
        }
        if (!problem && all_readers_agree(report, *finding))
            PUSH(report->arena, &found, *finding);
        else if (!problem)
            withhold(repair, *finding, "not every file that includes this one calls for it");
    }
    return found;
}

// An insertion takes up the byte after it.
static bool starts_within(Location one, Location other) {
    return other.offset <= one.offset &&
           one.offset < other.offset + (other.length ? other.length : 1);
}

// Adds a finding's fix, unless it collides with one that was added before.
static void add_to_attempt(Attempt *attempt, const Finding *finding) {
    Arena *arena = attempt->before->arena;
    const char *path = edited_file(finding);
    Change *change = MAP_VALUE(arena, &attempt->change_by_path, path, Change);
    if (!change->source) {
        change->source = source_get(&attempt->before->sources, path);
        PUSH(arena, &attempt->changes, change);
    }
    EACH(edit, &finding->fix.edits)
        EACH(other, &change->edits)
            if (starts_within(edit->location, other->location) ||
                starts_within(other->location, edit->location))
                return;
    EACH(edit, &finding->fix.edits)
        PUSH(arena, &change->edits, *edit);
    map_put_pointer(arena, &attempt->fixed, finding, finding);
}

static int compare_edits(const void *left, const void *right) {
    return ((const Edit *)left)->location.offset < ((const Edit *)right)->location.offset ? -1 : 1;
}

// The drafts after an attempt. Those of `repair` stay as they are, in case it is dropped.
static Repair applied(const Repair *repair, const Attempt *attempt) {
    Arena *arena = repair->report->arena;
    Repair next = {.fixes = repair->fixes + attempt->fixed.count};
    Map by_path = {0};
    EACH(old, &repair->drafts) {
        Draft *draft = arena_copy(arena, *old, sizeof(Draft));
        draft->pieces.items =
            arena_copy(arena, draft->pieces.items, draft->pieces.count * sizeof(Piece));
        PUSH(arena, &next.drafts, draft);
        map_put_string(arena, &by_path, draft->path, draft);
    }
    EACH(each, &attempt->changes) {
        Change *change = *each;
        Draft *draft = map_get_string(&by_path, change->source->path);
        if (!draft) {
            draft = draft_create(arena, change->source);
            PUSH(arena, &next.drafts, draft);
        }
        SORT(&change->edits, compare_edits);
        draft_apply(arena, draft, &change->edits);
    }
    return next;
}

static Report *check_drafts(const Report *before, const Repair *repair, const Strings *paths) {
    Arena *arena = before->arena;
    Settings *settings = arena_copy(arena, before->plan->settings, sizeof(Settings));
    settings->overlays = (Overlays){0};
    Strings here = {0};
    PUSH(arena, &here, ".");
    if (paths) {
        // The other files of a linked run still have their say about these.
        if (before->plan->is_linked && !settings->whole_program)
            settings->program =
                settings->paths.count || settings->database ? settings->paths : here;
        settings->whole_program |= before->plan->is_linked;
        settings->paths = *paths;
        settings->shard_count = 0;
    }
    Map drafted = {0};
    EACH(draft, &repair->drafts) {
        PUSH(arena, &settings->overlays, {(*draft)->path, draft_text(arena, *draft)});
        map_put_string(arena, &drafted, (*draft)->path, *draft);
    }
    EACH(overlay, &before->plan->settings->overlays)
        if (!map_get_string(&drafted, overlay->path))
            PUSH(arena, &settings->overlays, *overlay);
    return report_run(arena, settings);
}

static uint32_t count_lines(const char *text, size_t length) {
    uint32_t lines = 0;
    for (size_t index = 0; index < length; index++)
        lines += text[index] == '\n';
    return lines;
}

// The line that a place has moved to.
static uint32_t line_after(const Attempt *attempt, Location place) {
    const Change *change = map_get_string(&attempt->change_by_path, place.file);
    if (change)
        EACH(edit, &change->edits)
            if (edit->location.offset + edit->location.length <= place.offset)
                place.line += count_lines(edit->text, strlen(edit->text)) -
                              count_lines(change->source->text.data + edit->location.offset,
                                          edit->location.length);
    return place.line;
}

// How many findings like this one may remain on a line. An edit may change a finding's words.
static int *allowance(Arena *arena, Map *allowances, const Finding *finding, uint32_t line) {
    const char *key = arena_format(arena, "%s:%d:%u:%s", finding->rule, finding->severity, line,
                                   finding->location.file);
    return MAP_VALUE(arena, allowances, key, int);
}

// Says what is worse after an attempt, or returns NULL.
static const char *harm_of(const Attempt *attempt, const Report *after) {
    Arena *arena = after->arena;
    EACH(target, &after->plan->targets) {
        const Target *before = map_get_string(&attempt->before->plan->by_path, (*target)->path);
        if (before && (*target)->result.status > before->result.status)
            return arena_format(arena, "%s would not be fully analysed: %s", before->name,
                                (*target)->result.reason);
    }
    Map allowances = {0};
    EACH(old, &attempt->before->findings)
        if (!map_get_pointer(&attempt->fixed, *old))
            ++*allowance(arena, &allowances, *old, line_after(attempt, (*old)->location));
    EACH(finding, &after->findings)
        if (--*allowance(arena, &allowances, *finding, (*finding)->location.line) < 0)
            return arena_format(arena, "the result would be reported: %s [%s]", (*finding)->message,
                                (*finding)->rule);
    return NULL;
}

// Tries the fixes of some findings, and checks `paths`, or everything if that is NULL.
static const char *try_fixes(const Repair *repair, const Findings *findings, const Strings *paths,
                             Repair *next) {
    Attempt attempt = {.before = repair->report};
    EACH(finding, findings)
        add_to_attempt(&attempt, *finding);
    *next = applied(repair, &attempt);
    next->report = check_drafts(repair->report, next, paths);
    return harm_of(&attempt, next->report);
}

// The files to name in order to check the edits of some findings.
static Strings paths_concerned(const Report *report, Finding *const *findings, size_t count) {
    Strings paths = {0};
    EACH(file, &report->files) {
        const Target *reader = (*file)->through ? (*file)->through : *file;
        size_t index = 0;
        while (index < count && !has_read(reader, edited_file(findings[index])))
            index++;
        if (index < count)
            PUSH(report->arena, &paths, (*file)->path);
    }
    return paths;
}

// Adds to `kept` those of the suspects whose fixes do no harm beside the ones that it has.
static void sift(Repair *repair, Findings *kept, Finding *const *suspects, size_t count) {
    for (size_t index = 0; index < count; index++)
        PUSH(repair->report->arena, kept, suspects[index]);
    Strings paths = paths_concerned(repair->report, suspects, count);
    const char *harm = try_fixes(repair, kept, &paths, &(Repair){0});
    if (!harm)
        return;
    kept->count -= count;
    if (count == 1) {
        withhold(repair, *suspects, harm);
        return;
    }
    sift(repair, kept, suspects, count / 2);
    sift(repair, kept, suspects + count / 2, count - count / 2);
}

Repair repair_run(Report *report) {
    Repair repair = {.report = report}, next;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        Findings all = candidates(&repair), kept = {0};
        if (!all.count)
            break;
        if (try_fixes(&repair, &all, NULL, &next)) {
            sift(&repair, &kept, all.items, all.count);
            const char *harm = kept.count ? try_fixes(&repair, &kept, NULL, &next) : NULL;
            if (harm)
                EACH(finding, &kept)
                    withhold(&repair, *finding, harm);
            if (harm || !kept.count)
                break;
        }
        repair = next;
    }
    return repair;
}
