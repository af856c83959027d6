// A kernel, a library or a download reads bytes of an allocation that nothing has written.
#include "rules/support/host.h"

#include "analysis/bounds/overrun.h"
#include "analysis/overlap/overlap.h"
#include "models/torch/tensors.h"
#include "rules/support/witness.h"

// The first write to a region, if that was a fill or a copy of an unknown size from its start.
typedef struct {
    Term bytes; // NULL if it was not, and once anything else has written there
    const IrNode *call;
    Location location;
} FirstFill;

typedef struct {
    Map fills;         // by region
    bool has_computed; // a kernel or a library has written something
} History;

static bool is_followed(const Engine *engine, const Access *access) {
    const Region *region = access->target.region;
    // Captured work runs later, when its memory may have been written.
    return region && region->kind == REGION_ALLOCATION && !streams_capture(engine) &&
           !region->is_escaped && !region->is_many && !region->is_preset &&
           access->is_only_target &&
           (region->space == SPACE_DEVICE || region->space == SPACE_MANAGED ||
            region->space == SPACE_PINNED ||
            (region->space == SPACE_UNKNOWN && region_is_tensor(region))) &&
           term_is(memory_released(engine, region, NULL), 0) && !is_partly_seen(engine);
}

// Whether an access is sure to get to the part of its region after the last byte written.
static bool reaches_blank_tail(const Engine *engine, const Access *access) {
    const Region *region = access->target.region;
    int64_t last = memory_written(engine, region).high;
    if (!term_is_constant(region->size.term) || last >= region->size.term->value - 1 ||
        access->target.offset->depends & DEPENDS_OPAQUE)
        return false;
    Access tail = {.kind = ACCESS_READ,
                   .target = access->target,
                   .is_only_target = true,
                   .bytes =
                       value_of(term_constant(engine->terms, region->size.term->value - last - 1)),
                   .guard = engine->one};
    tail.target.offset = term_constant(engine->terms, last + 1);
    return accesses_overlap(engine, access, &tail);
}

static void report_read(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    const Region *region = access->target.region;
    const char *actor = describe_actor(engine, access);
    const char *verb = access->kind == ACCESS_UPDATE ? "accumulates into" : "reads";
    Finding *finding =
        region_is_blank(engine, region)
            ? report_from(check, CAUSE(CONTENTS, region), access->site.location,
                          "%s %s %s before anything has written it", actor, verb,
                          describe_memory(engine, access->node, region))
            : report_from(
                  check, CAUSE(CONTENTS, region), access->site.location,
                  "%s %s %s past its first %s, and nothing has written the rest", actor, verb,
                  describe_memory(engine, access->node, region),
                  describe_bytes(engine, term_constant(engine->terms,
                                                       memory_written(engine, region).high + 1)));
    note_region(check, finding, region);
    note_callers(check, finding, access->site);
    add_help(check, finding, "'%s' does not clear memory: write it first%s", region->allocator,
             region_is_tensor(region) ? ", or make it with 'zeros'"
                                      : by_language(engine, ", or clear it with cudaMemset", ""));
    explain(check, finding, CAUSE(CONTENTS, region));
}

static FirstFill *first_fill(Check *check, const Region *region) {
    History *history = check->state;
    FirstFill *fill = map_get_pointer(&history->fills, region);
    if (!fill) {
        fill = NEW(check->engine->arena, FirstFill);
        map_put_pointer(check->engine->arena, &history->fills, region, fill);
    }
    return fill;
}

static void note_fill(Check *check, const Transfer *transfer) {
    Term offset, bytes = transfer->bytes.value.term;
    const Region *region = pointer_region(check->engine, transfer->target.value.term, &offset);
    if (region && bytes && region->size.term && bytes != region->size.term && term_is(offset, 0) &&
        (bytes->depends & DEPENDS_OPAQUE) && !transfer->rows.value.term &&
        !map_get_pointer(&((History *)check->state)->fills, region) &&
        region_is_blank(check->engine, region))
        *first_fill(check, region) =
            (FirstFill){bytes, transfer->call->node, transfer->call->site.location};
}

static void note_write(Check *check, const Access *access) {
    const Region *region = access->target.region;
    if (!(access->kind & ACCESS_WRITE) || !region || region->kind != REGION_ALLOCATION)
        return;
    FirstFill *fill = first_fill(check, region);
    if (!access->call || access->call->node != fill->call)
        fill->bytes = NULL;
}

// A read past the filled part is an overrun of a buffer that ends there.
static void check_unfilled_rest(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    const Region *region = access->target.region;
    const FirstFill *fill = first_fill(check, region);
    if (!fill->bytes || region->is_exposed)
        return;
    Region filled = *region;
    filled.size = value_of(term_minimum(engine->terms, fill->bytes, region->size.term));
    Access read = *access;
    read.target.region = &filled;
    const Overrun *overrun = find_overrun(engine, &read);
    if (!overrun || overrun->offset < 0 || find_overrun(engine, access))
        return;
    Finding *finding =
        report_from(check, CAUSE(CONTENTS, region), access->site.location,
                    "%s %s %s past its first %s%s, and nothing has written the rest",
                    describe_actor(engine, access),
                    access->kind == ACCESS_UPDATE ? "accumulates into" : "reads",
                    describe_memory(engine, access->node, region),
                    describe_bytes(engine, term_constant(engine->terms, overrun->size)),
                    describe_sizes(engine, access->launch, &overrun->sizes, region->size));
    finding->severity = SEVERITY_WARNING;
    add_note(check, finding, fill->location, "this writes only that part");
    note_callers(check, finding, access->site);
    add_help(check, finding, "write as much as the kernel reads");
    explain(check, finding, CAUSE(CONTENTS, region));
}

static void on_access(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    History *history = check->state;
    if (!access->launch)
        note_write(check, access);
    if (access->launch || access->side != SIDE_DEVICE)
        return;
    history->has_computed |= access->kind & ACCESS_WRITE && !access->bytes.term;
    if (access->kind & ACCESS_READ && is_followed(engine, access) &&
        region_is_blank(engine, access->target.region))
        report_read(check, access);
}

static void on_transfer(Check *check, const Transfer *transfer) {
    const Engine *engine = check->engine;
    note_fill(check, transfer);
    Access read = {.kind = ACCESS_READ,
                   .site = transfer->call->site,
                   .call = transfer->call,
                   .node = transfer->source.node,
                   .is_only_target = true};
    read.target.region = pointer_region(engine, transfer->source.value.term, NULL);
    // A program that copies and never computes is timing its copies, whatever they hold.
    if ((((History *)check->state)->has_computed || !heuristic(engine, "copies-alone-are-timed")) &&
        (transfer->direction == DIRECTION_DEVICE_TO_HOST ||
         transfer->direction == DIRECTION_INFERRED) &&
        !space_is_device_only(pointer_space(engine, transfer->target.value.term)) &&
        !term_is(transfer->bytes.value.term, 0) && is_followed(engine, &read) &&
        read.target.region->space == SPACE_DEVICE && region_is_blank(engine, read.target.region))
        report_read(check, &read);
}

// Whether some thread may store to the region before `read` happens. A later store to the same
// element by the same thread cannot, except in an earlier iteration.
static bool may_be_stored_first(const Engine *engine, const KernelRun *run, const Access *read) {
    EACH(other, &run->accesses) {
        if (other->kind != ACCESS_WRITE || other->target.region != read->target.region)
            continue;
        if (other < read || other->target.offset != read->target.offset ||
            term_is(term_at_start(engine, read->guard), 0) || read->guard->depends & DEPENDS_LOADED)
            return true;
    }
    return false;
}

// A flag that is the same for all threads may say whether the buffer is in use at all.
static bool is_behind_flag(const Engine *engine, const Access *access) {
    Parts conditions = term_conjuncts(&access->guard);
    for (size_t index = 0; index < conditions.count; index++)
        if (!term_is_constant(conditions.items[index]) &&
            !(conditions.items[index]->depends & DEPENDS_FREE))
            return heuristic(engine, "flag-says-buffer-is-used");
    return false;
}

// A kernel that writes where it cannot was probably meant to write what now looks blank.
static bool is_sound(const Engine *engine, const KernelRun *run) {
    EACH(access, &run->accesses) {
        const Region *region = access->target.region;
        if (access->kind & ACCESS_WRITE &&
            (!region || (space_is_pageable(region->space) &&
                         heuristic(engine, "stray-write-was-meant-for-buffer"))))
            return false;
    }
    return run->is_complete;
}

static void check_first_reads(Check *check, const Launch *launch) {
    const Engine *engine = check->engine;
    Map seen = {0};
    EACH(access, &launch->run->accesses) {
        const Region *region = access->target.region;
        if (!region || region->kind != REGION_ALLOCATION || map_get_pointer(&seen, region))
            continue;
        map_put_pointer(engine->arena, &seen, region, region);
        // A pointer that is read from blank memory is reported where it is followed.
        bool is_pointer = access->type && access->type->kind == TYPE_POINTER;
        if (!(access->kind & ACCESS_READ) || is_pointer || !is_followed(engine, access) ||
            is_behind_flag(engine, access) || may_be_stored_first(engine, launch->run, access))
            continue;
        if (region_is_blank(engine, region) || reaches_blank_tail(engine, access))
            report_read(check, access);
        else
            check_unfilled_rest(check, access);
    }
}

static void on_kernel(Check *check, const Launch *launch) {
    History *history = check->state;
    if (!launch->run || !is_sound(check->engine, launch->run)) {
        history->fills = (Map){0};
        return;
    }
    history->has_computed = true;
    check_first_reads(check, launch);
    EACH(access, &launch->run->accesses)
        note_write(check, access);
}

const Rule rule_uninitialized_device_memory = {.state_size = sizeof(History),
                                               .on_access = on_access,
                                               .on_transfer = on_transfer,
                                               .on_kernel = on_kernel};
