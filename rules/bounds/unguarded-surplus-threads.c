// A grid is rounded up, and the kernel lets the threads that have no element touch memory.
#include "analysis/bounds/belief.h"
#include "analysis/bounds/joined.h"
#include "analysis/bounds/rows.h"
#include "analysis/bounds/surplus.h"
#include "models/torch/tensors.h"
#include "rules/bounds/surfaces.h"
#include "rules/bounds/unseen_grid.h"
#include "rules/support/witness.h"

#include <inttypes.h>

static const char *help(SurplusKind kind) {
    if (kind == SURPLUS_SHORT_ROWS)
        return "the kernel rounds the number of blocks in a row down; round it up as the grid does";
    if (kind == SURPLUS_LATER_ITEM)
        return "compare each of a thread's elements with the count, and not only its first";
    if (kind == SURPLUS_INCLUSIVE)
        return "the last element is the one before the count; leave out the count itself";
    return kind == SURPLUS_EITHER
               ? "a thread must be inside along every axis, and leave if it is outside along any"
               : "compare the index with the number of elements first, or assert that they fill "
                 "whole blocks";
}

// What overruns a buffer of known size is for out-of-bounds, which can say more.
static bool overruns_known_buffer(const Engine *engine, const Launch *launch) {
    EACH(access, &launch->run->accesses)
        if (access->target.region &&
            (access->target.region->kind == REGION_ALLOCATION ||
             region_is_tensor(access->target.region)) &&
            find_overrun(engine, access))
            return true;
    EACH(subscript, &launch->run->subscripts)
        if (find_overrun(engine, &subscript->access))
            return true;
    return false;
}

static const char *describe_surplus(const Engine *engine, const Launch *launch,
                                    const Surplus *found) {
    const Access *access = found->access;
    return arena_format(engine->unit->arena, "%s has no %selement%s, but %s %s",
                        describe_culprit(engine, access, &found->values),
                        found->kind == SURPLUS_LATER_ITEM ? "further " : "",
                        describe_sizes(engine, launch, &found->sample->chosen, (Value){0}),
                        describe_access(access->kind),
                        describe_memory(engine, access->node, access->target.region));
}

// A fault if the grid's maker rounds up, which a launch elsewhere in the file may yet show.
typedef struct {
    const GridMaker *maker;
    const char *message;
    SurplusKind kind;
    Location access, test, launch;
} Suspicion;

typedef VECTOR(Suspicion) Suspicions;

static Suspicions *suspicions_of(const Check *check) {
    return unit_attachment(check->engine, check->info, sizeof(Suspicions));
}

// Offsets of rows and the points of a staggered grid do come in one more than the count.
static bool suits_one_more(const Engine *engine, const Surplus *found) {
    const Access *access = found->access;
    return found->kind != SURPLUS_INCLUSIVE || !access->type ||
           access->type->kind == TYPE_INTEGER ||
           (without_wraps(engine->terms, access->target.offset)->depends & DEPENDS_OPAQUE);
}

static bool suspect(Check *check, const Launch *launch) {
    const Engine *engine = check->engine;
    Launch supposed;
    Surplus found;
    const GridMaker *maker = suppose_rounded_grid(engine, launch, &supposed);
    if (!maker || !find_surplus(engine, &supposed, &found) ||
        (!maker->name && (suits_one_more(engine, &found) || overruns_known_buffer(engine, launch))))
        return false;
    PUSH(engine->unit->arena, suspicions_of(check),
         (Suspicion){maker, describe_surplus(engine, &supposed, &found), found.kind,
                     found.access->site.location, found.test, launch->site.location});
    return true;
}

static void on_unit(Check *check) {
    EACH(suspicion, suspicions_of(check)) {
        const GridMaker *maker = suspicion->maker;
        if (!maker->expected_at.file)
            continue;
        Finding *finding = report(check, suspicion->access, "%s", suspicion->message);
        add_note(check, finding, suspicion->test, "this test lets it through");
        if (maker->name) {
            add_note(check, finding, suspicion->launch, "the grid comes from '%s'", maker->name);
            add_note(check, finding, maker->expected_at, "this test expects '%s' to round up",
                     maker->name);
        } else {
            add_note(check, finding, suspicion->launch, "the grid is made here");
            add_note(check, finding, maker->expected_at,
                     "under such a grid, this test leaves out the count");
        }
        add_help(check, finding, "%s", help(suspicion->kind));
    }
}

// The instances of a template have one fault, wherever each first shows it.
static void blame_kernel(Check *check, Finding *finding, const Launch *launch) {
    Location kernel = launch->kernel ? launch->kernel->location : launch->site.location;
    Cause cause = {ASPECT_GUARD, kernel.file, check->info, kernel.offset};
    add_cause(check, finding, cause);
    explain(check, finding, cause);
}

static Finding *report_thread(Check *check, const Access *access, const char *which) {
    Finding *finding = report(check, access->site.location, "a thread %s %s %s", which,
                              describe_access(access->kind),
                              describe_memory(check->engine, access->node, access->target.region));
    blame_kernel(check, finding, access->launch);
    return finding;
}

static void finish_alone(Check *check, Finding *finding, const Access *access, const char *advice) {
    note_callers(check, finding, access->site);
    add_help(check, finding, "%s", advice);
}

// With no rounded grid in sight, the kernel's own test says that there are threads to stop.
static void examine_alone(Check *check, const Launch *launch) {
    const Engine *engine = check->engine;
    Location test;
    BrokenTest broken;
    const Access *access = launch->is_assumed ? find_wrongly_joined(engine, launch, &test) : NULL;
    if (access) {
        Finding *finding = report_thread(check, access, "that is past the end of only one axis");
        add_note(check, finding, test, "this test lets it through");
        finish_alone(check, finding, access, help(SURPLUS_EITHER));
    } else if (find_column_past_row(engine, launch, &broken)) {
        Finding *finding =
            report_thread(check, broken.access, "that is one past the end of its row");
        add_note(check, finding, broken.test->location, "this test lets it through");
        finish_alone(check, finding, broken.access, help(SURPLUS_INCLUSIVE));
    } else if (launch->run->is_complete && find_read_before_test(engine, launch, &broken)) {
        Finding *finding = report_thread(check, broken.access, "that has no element");
        add_note(check, finding, broken.test->location, "only this test stops it");
        finish_alone(check, finding, broken.access, "move the read behind the test");
    }
}

static bool examine_rows(Check *check, const Launch *launch) {
    const Engine *engine = check->engine;
    RowMismatch row;
    if (!find_thread_past_row(engine, launch, &row) || overruns_known_buffer(engine, launch))
        return false;
    const char *which =
        arena_format(engine->arena, "that is past the end of its row%s",
                     describe_sizes(engine, launch, &row.sample->chosen, (Value){0}));
    Finding *finding = report_thread(check, row.access, which);
    add_note(check, finding, launch->site.location,
             "the block is rounded up, from %" PRId64 " elements to %" PRId64 " threads",
             row.elements, row.threads);
    finish_alone(check, finding, row.access, help(SURPLUS_UNTESTED));
    return true;
}

static void on_kernel(Check *check, const Launch *launch) {
    const Engine *engine = check->engine;
    if (!launch->run || launch->is_library || launch->is_repeat)
        return;
    if (launch->is_assumed) {
        examine_alone(check, launch);
        return;
    }
    launch = with_surfaces(engine, launch);
    bool is_suspected = suspect(check, launch);
    Surplus found;
    if (!find_surplus(engine, launch, &found)) {
        if (!is_suspected && !examine_rows(check, launch))
            examine_alone(check, launch);
        return;
    }
    if (overruns_known_buffer(engine, launch))
        return;
    const Access *access = found.access;
    Finding *finding =
        report(check, access->site.location, "%s", describe_surplus(engine, launch, &found));
    blame_kernel(check, finding, launch);
    add_note(check, finding, found.test, "this test lets it through");
    add_note(check, finding, launch->site.location,
             "the grid is rounded up along %c, from %" PRId64 " elements to blocks of %" PRId64,
             "xyz"[found.axis], found.count, found.per_block);
    note_callers(check, finding, access->site);
    add_help(check, finding, "%s", help(found.kind));
}

const Rule rule_unguarded_surplus_threads = {.on_unit = on_unit,
                                             .on_call = remember_surface,
                                             .on_return = remember_grid,
                                             .on_kernel = on_kernel};
