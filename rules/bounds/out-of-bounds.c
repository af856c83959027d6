// Code indexes past either end of an array or of memory that CUDA allocated.
#include "analysis/bounds/overrun.h"
#include "rules/support/host.h"
#include "rules/support/witness.h"

#include <inttypes.h>

static bool is_covered(const Access *access) {
    const Region *region = access->target.region;
    // What a library does on the host's behalf is for copy-overrun.
    if (!region || (access->call && !access->launch))
        return false;
    if (!access->launch)
        return region->space == SPACE_PINNED || region->space == SPACE_MANAGED;
    return !space_is_pageable(region->space) &&
           !(region == access->launch->dynamic_shared && !access->launch->is_assumed);
}

// A library that takes `void *` picks the type of the elements by a tag. Where the tag is not
// known, the cases for wider types than the buffer's are those that it rules out.
static bool is_case_of_other_type(const Engine *engine, const Access *access) {
    const IrType *own = access->target.region->element, *type = access->type;
    if (!own || !type || !ir_is_scalar(own) || own->kind != type->kind || own->size >= type->size)
        return false;
    Parts tests = term_conjuncts(&engine->state.guard);
    for (size_t index = 0; index < tests.count; index++)
        if (tests.items[index]->kind == TERM_ZERO)
            return true;
    return false;
}

static const char *help(const Access *access, const Overrun *overrun) {
    if (overrun->evidence == OVERRUN_BY_MASK)
        return "make the mask or the modulus match the size of the array";
    if (overrun->evidence == OVERRUN_BY_CAPACITY)
        return "test the counter against the number of elements that the buffer has";
    if (is_loop_launch(access->launch))
        return "make the loop's range match the array's bounds";
    if (overrun->offset < 0)
        return "leave out the threads or iterations that have no element before theirs";
    return is_unguarded(access)
               ? "the grid has more threads than there are elements; compare the "
                 "index with their number first"
               : "check the index against the number of elements, or allocate more";
}

// The rule's state is the lines that it has reported, where a Fortran subscript would only repeat
// the finding.
typedef struct {
    uintptr_t file, line;
} LineKey;

static LineKey line_of(const Access *access) {
    return (LineKey){(uintptr_t)access->site.location.file, access->site.location.line};
}

static void note_line(Check *check, const Access *access) {
    LineKey line = line_of(access);
    map_put(check->engine->arena, check->state, &line, sizeof line, check);
}

static void on_access(Check *check, const Access *access) {
    const Region *region = access->target.region;
    if (!is_covered(access) || has_reported_from(check, CAUSE(SIZE, region), access->site.location))
        return;
    const Overrun *overrun = find_overrun(check->engine, access);
    const Restated *restated = overrun ? NULL : numbers_restate(check->engine, access);
    overrun = restated ? find_overrun(check->engine, &restated->access) : overrun;
    if (!overrun || is_case_of_other_type(check->engine, access))
        return;
    note_line(check, access);
    Finding *finding = report_overrun(check, access, overrun);
    note_restated(check, finding, restated);
    note_region(check, finding, region);
    note_callers(check, finding, access->site);
    add_help(check, finding, "%s", help(access, overrun));
}

static void report_subscript(Check *check, const Subscript *subscript, const Overrun *overrun) {
    const Engine *engine = check->engine;
    const Access *access = &subscript->access;
    const Region *region = access->target.region;
    int64_t lower = subscript->lower->value;
    const char *upper = overrun->size == INT32_MAX
                            ? "*"
                            : arena_format(engine->arena, "%" PRId64, lower + overrun->size - 1);
    Finding *finding =
        report(check, access->site.location,
               "%s has the subscript %" PRId64 " in dimension %zu of %s, whose bounds are %" PRId64
               ":%s%s",
               describe_culprit(engine, access, &overrun->values), lower + overrun->offset,
               subscript->dimension + 1, describe_region(engine, region), lower, upper,
               describe_sizes(engine, access->launch, &overrun->sizes, region->size));
    finding->severity = SEVERITY_WARNING;
    add_cause(check, finding, CAUSE(GUARD, overrun));
    explain(check, finding, CAUSE(GUARD, overrun));
    note_callers(check, finding, access->site);
    add_help(check, finding, "%s", help(access, overrun));
}

// A Fortran subscript can leave its dimension and still land inside the memory.
static void on_kernel(Check *check, const Launch *launch) {
    if (!launch->run || launch->is_repeat)
        return;
    EACH(subscript, &launch->run->subscripts) {
        const Access *access = &subscript->access;
        LineKey line = line_of(access);
        if (!term_is_constant(subscript->lower) || term_is(access->target.region->size.term, 0) ||
            map_get(check->state, &line, sizeof line))
            continue;
        const Overrun *overrun = find_overrun(check->engine, access);
        if (overrun) {
            note_line(check, access);
            report_subscript(check, subscript, overrun);
        }
    }
}

const Rule rule_out_of_bounds = {
    .state_size = sizeof(Map), .on_access = on_access, .on_kernel = on_kernel};
