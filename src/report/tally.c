// A kernel in a header is seen by every file that includes it, and each may get a different way
// with it: one only parses the template, another instantiates and runs it. Subjects are therefore
// merged by their place. A gap which says that a file never ran a kernel is dropped if another file
// got further. Any other gap stays, since each file runs the kernel with its own arguments.
#include "report/tally.h"

// How far a file got with a kernel.
typedef enum {
    REACH_NONE, // it is no kernel, or the preprocessor removed it
    REACH_PARSED,
    REACH_COMPILED,
    REACH_ENTERED,
} Reach;

typedef struct {
    Subject subject;
    Reach reach;   // the furthest of any file
    bool is_sound; // a fully analysed file entered it
    bool is_kernel, has_gap;
} MergedSubject;

typedef struct {
    Plan *plan;
    Map by_place;
    VECTOR(MergedSubject *) subjects;
    Map gap_keys;
    Tally tally;
} Tallier;

static const struct {
    const char *name;
    Reach reach;      // the furthest that a file with such a gap can have got
    const char *rule; // the one that reports it, or NULL
} kinds[] = {
    [GAP_BUDGET] = {"budget", REACH_ENTERED, "unfinished-analysis"},
    [GAP_NOT_ENTERED] = {"not-entered", REACH_COMPILED, "unreached-kernel"},
    [GAP_PREPROCESSED] = {"preprocessed", REACH_NONE, "preprocessed-kernel"},
    [GAP_TEMPLATE] = {"template", REACH_PARSED, NULL},
    [GAP_NO_BODY] = {"no-body", REACH_ENTERED, NULL},
    [GAP_UNKNOWN] = {"unknown", REACH_ENTERED, NULL},
    [GAP_PRECISION] = {"precision", REACH_ENTERED, NULL},
    [GAP_PARTIAL] = {"partial", REACH_ENTERED, NULL},
};

static const char *subject_key(Arena *arena, GapKind kind, Location subject) {
    return arena_format(arena, "%d:%s", kind, location_key(arena, subject));
}

static Reach reach_in(const Coverage *coverage, const Kernel *kernel) {
    Reach reach = kernel->is_compiled ? REACH_ENTERED : REACH_PARSED;
    EACH(gap, &coverage->gaps)
        if (kinds[gap->kind].reach < reach &&
            !location_compare(gap->subject.location, kernel->subject.location))
            reach = kinds[gap->kind].reach;
    return reach;
}

static MergedSubject *merged(Tallier *tallier, Subject subject) {
    Arena *arena = tallier->plan->arena;
    MergedSubject *known =
        MAP_VALUE(arena, &tallier->by_place, location_key(arena, subject.location), MergedSubject);
    if (!known->subject.location.file) {
        known->subject = subject;
        PUSH(arena, &tallier->subjects, known);
    }
    return known;
}

static void add_kernel(Tallier *tallier, const Result *result, const Kernel *kernel) {
    MergedSubject *known = merged(tallier, kernel->subject);
    Reach reach = reach_in(&result->coverage, kernel);
    known->is_kernel = true;
    known->reach = reach > known->reach ? reach : known->reach;
    known->is_sound |= reach == REACH_ENTERED && result->status == STATUS_ANALYZED;
}

static void add_gap(Tallier *tallier, Gap gap) {
    Arena *arena = tallier->plan->arena;
    MergedSubject *subject = merged(tallier, gap.subject);
    const char *kind_key = subject_key(arena, gap.kind, gap.subject.location);
    const char *key = arena_format(arena, "%s\n%s", kind_key, location_key(arena, gap.location));
    if (subject->reach > kinds[gap.kind].reach || !map_add_string(arena, &tallier->gap_keys, key))
        return;
    map_add_string(arena, &tallier->tally.subjects_by_kind, kind_key);
    subject->is_kernel |= kinds[gap.kind].reach < REACH_ENTERED;
    subject->has_gap = true;
    PUSH(arena, &tallier->tally.gaps, gap);
}

static int compare_gaps(const void *left_item, const void *right_item) {
    const Gap *left = left_item;
    const Gap *right = right_item;
    int order = location_compare(left->subject.location, right->subject.location);
    order = order ? order : location_compare(left->location, right->location);
    return order ? order : (int)left->kind - (int)right->kind;
}

static bool is_counted(Plan *plan, const Target *target, const char *file) {
    return plan_concerns_user(plan, target, file) && plan_reports_on(plan, file);
}

Tally tally_create(Plan *plan) {
    Tallier tallier = {.plan = plan};
    EACH(target, &plan->targets)
        EACH(kernel, &(*target)->result.coverage.kernels)
            if (is_counted(plan, *target, kernel->subject.location.file))
                add_kernel(&tallier, &(*target)->result, kernel);
    EACH(target, &plan->targets)
        EACH(gap, &(*target)->result.coverage.gaps)
            if (is_counted(plan, *target, gap->subject.location.file))
                add_gap(&tallier, *gap);
    Tally *tally = &tallier.tally;
    for (size_t index = 0; index < tallier.subjects.count; index++) {
        const MergedSubject *subject = tallier.subjects.items[index];
        if (subject->is_kernel && !subject->has_gap && !subject->is_sound)
            add_gap(&tallier, (Gap){GAP_PARTIAL, subject->subject, subject->subject.location,
                                    "its file was only partly analysed",
                                    "correct what stops the analysis of the file"});
        tally->kernels += subject->is_kernel;
        tally->checked += subject->is_kernel && !subject->has_gap;
        FileTally *file =
            MAP_VALUE(plan->arena, &tally->by_file, subject->subject.location.file, FileTally);
        file->kernels += subject->is_kernel;
        file->checked += subject->is_kernel && !subject->has_gap;
        tally->other_subjects += !subject->is_kernel && subject->has_gap;
    }
    SORT(&tally->gaps, compare_gaps);
    return *tally;
}

bool tally_upholds(const Tally *tally, Arena *arena, const Finding *finding) {
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        if (text_equal(kinds[kind].rule, finding->rule))
            return map_get_string(&tally->subjects_by_kind,
                                  subject_key(arena, (GapKind)kind, finding->location));
    return true;
}

const char *gap_kind_name(GapKind kind) {
    return kinds[kind].name;
}
