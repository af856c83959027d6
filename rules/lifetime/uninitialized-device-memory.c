// A kernel, a library or a download reads bytes of an allocation that nothing has written.
#include "rules/support/host.h"

#include "analysis/bounds/overrun.h"
#include "analysis/members/members.h"
#include "analysis/overlap/overlap.h"
#include "models/streams/handles.h"
#include "models/table/api.h"
#include "models/torch/tensors.h"
#include "rules/lifetime/first_read.h"
#include "rules/support/witness.h"

#include <sys/param.h>

// The first write to a region, if that was a fill or a copy of an unknown size from its start.
typedef struct {
    Term bytes; // NULL if it was not, and once anything else has written there
    const IrNode *call;
    Location location;
    const Region *blank_source; // what the last write copied to its start, if that was unwritten
    const Access *flag;         // the only writes so far set it to a constant, for certain data
    const KernelRun *only_run;  // the only writes so far are in this
} FirstFill;

typedef struct {
    Map fills;         // by region
    bool has_computed; // a kernel or a library has written something
    // An older region that is stored in a member or a global may have been written
    // through a pointer that was loaded from there after the engine had lost it.
    uint32_t first_in_sight;
} History;

// An accessor that allocates on first use has handed the buffer to whoever filled it. At other
// times it gives what a member or a global had before.
static bool is_from_accessor(const Engine *engine, const Access *access) {
    const IrFunction *allocator = access->target.region->site.function;
    if (allocator && allocator->return_type->kind != TYPE_POINTER)
        return false;
    Targets targets;
    pointer_targets(engine, access->pointer.term, &targets);
    for (const Target *target = targets.items; target < targets.items + targets.count; target++)
        if (target->region && target->region->kind == REGION_UNKNOWN &&
            !target->region->site.location.file)
            return true;
    return false;
}

// Whether an access gets to its allocation, at least on the paths that make that.
static bool is_sure_target(const Engine *engine, const Access *access) {
    return access_is_certain(access) || only_allocation(engine, access->pointer.term) ||
           (follows_allocation(engine, access->target.region) && !is_from_accessor(engine, access));
}

static bool is_followed(const Check *check, const Access *access) {
    const Engine *engine = check->engine;
    const Region *region = access->target.region;
    // Captured work runs later, when its memory may have been written.
    return region && region->kind == REGION_ALLOCATION && !streams_capture(engine) &&
           (!region->is_escaped ||
            (!region->is_exposed && !region_precedes_unseen_code(engine, region) &&
             region->id >= ((History *)check->state)->first_in_sight)) &&
           !region->is_many && !region->is_preset && is_sure_target(engine, access) &&
           (region->space == SPACE_DEVICE || region->space == SPACE_MANAGED ||
            region->space == SPACE_PINNED ||
            (region->space == SPACE_UNKNOWN && region_is_tensor(region))) &&
           term_is(memory_released(engine, region, NULL), 0) && !is_partly_seen(engine);
}

// Whether an access is sure to get to some of the bytes from `first` up to `end`.
static bool reaches(const Engine *engine, const Access *access, int64_t first, int64_t end) {
    Access part = {.kind = ACCESS_READ,
                   .target = access->target,
                   .is_only_target = true,
                   .bytes = value_of(term_constant(engine->terms, end - first)),
                   .guard = engine->one};
    part.target.offset = term_constant(engine->terms, first);
    return first < end && !(access->target.offset->depends & DEPENDS_OPAQUE) &&
           accesses_overlap(engine, access, &part);
}

// The part of its region that an access is sure to find unwritten, in words; or NULL.
static const char *blank_part(const Engine *engine, const Access *access) {
    const Region *region = access->target.region;
    Range written = memory_written(engine, region);
    if (region_is_blank(engine, region))
        return "before anything has written it";
    if (term_is_constant(region->size.term) && written.high < region->size.term->value &&
        reaches(engine, access, written.high + 1, region->size.term->value))
        return arena_format(engine->arena, "past its first %s, and nothing has written the rest",
                            describe_bytes(engine, term_constant(engine->terms, written.high + 1)));
    if (written.low > 0 && reaches(engine, access, 0, written.low))
        return arena_format(engine->arena, "in its first %s, which nothing has written",
                            describe_bytes(engine, term_constant(engine->terms, written.low)));
    return NULL;
}

static Finding *report_blank(Check *check, const Access *access, const char *part) {
    const Engine *engine = check->engine;
    const Region *region = access->target.region;
    Finding *finding = report_from(check, CAUSE(CONTENTS, region), access->site.location,
                                   "%s %s %s %s", describe_actor(engine, access),
                                   access->kind == ACCESS_UPDATE ? "accumulates into" : "reads",
                                   describe_memory(engine, access->node, region), part);
    note_region(check, finding, region);
    note_callers(check, finding, access->site);
    add_help(check, finding, "'%s' does not clear memory: write it first%s", region->allocator,
             region_is_tensor(region) ? ", or make it with 'zeros'"
                                      : by_language(engine, ", or clear it with cudaMemset", ""));
    explain(check, finding, CAUSE(CONTENTS, region));
    return finding;
}

static void report_read(Check *check, const Access *access) {
    report_blank(check, access, blank_part(check->engine, access));
}

// Memory from a member or a global, which other functions could have written.
static void check_member(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    const Region *region = access->target.region;
    if (region && region_is_inferred(region) && region->space >= SPACE_PINNED &&
        access->kind & ACCESS_READ && !is_partly_seen(engine) &&
        member_is_never_written(engine, region))
        report_blank(check, access, "although nothing in the program gives it a value");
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
        *first_fill(check, region) = (FirstFill){.bytes = bytes,
                                                 .call = transfer->call->node,
                                                 .location = transfer->call->site.location};
}

static void note_write(Check *check, const Access *access) {
    const Region *region = access->target.region;
    if (!(access->kind & ACCESS_WRITE) || !region || region->kind != REGION_ALLOCATION)
        return;
    FirstFill *fill = first_fill(check, region);
    if (!access->call || access->call->node != fill->call)
        *fill = (FirstFill){0};
}

static void check_copied(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    const FirstFill *fill =
        is_followed(check, access) ? first_fill(check, access->target.region) : NULL;
    if (!fill || !fill->blank_source)
        return;
    Finding *finding = report_blank(check, access, "after unwritten memory was copied into it");
    add_note(check, finding, fill->location, "this copies %s, which nothing has written",
             describe_region(engine, fill->blank_source));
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

// What is written through a pointer to that region, which may be NULL, could be in an older one.
static void lose_sight(Check *check, const Region *region) {
    History *history = check->state;
    if (region && (region->kind != REGION_UNKNOWN || region->is_owned))
        return;
    uint32_t id = region ? region->id : (uint32_t)check->engine->regions->count;
    history->first_in_sight = MAX(history->first_in_sight, id);
}

// What a member or a global holds from an earlier call, on the paths that do not allocate it now.
static bool is_earlier_buffer(const Access *access) {
    return !access->is_only_target && access->target.region &&
           region_is_inferred(access->target.region);
}

static void on_return(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    if (!call->function->is_library || engine->launch ||
        api_has(engine, call->function, VERB_ALLOCATE) ||
        api_has(engine, call->function, VERB_COPY) || api_has(engine, call->function, VERB_FILL))
        return;
    for (size_t index = 0; index < call->count; index++) {
        Term argument = call->arguments[index].term;
        if (argument && (argument->depends & DEPENDS_ADDRESS))
            lose_sight(check, pointer_region(engine, argument, NULL));
    }
}

static void on_access(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    History *history = check->state;
    if (access->kind & ACCESS_WRITE && !access->launch &&
        !(access->type && access->type->kind == TYPE_POINTER) && !is_earlier_buffer(access))
        lose_sight(check, access->target.region);
    if (!access->launch)
        note_write(check, access);
    // Memory may be filled after a texture has been made over it.
    if (access->launch || access->side != SIDE_DEVICE ||
        (access->call && (api_has(engine, access->call->function, VERB_TEXTURE) ||
                          api_has(engine, access->call->function, VERB_BIND))))
        return;
    history->has_computed |= access->kind & ACCESS_WRITE && !access->bytes.term;
    if (access->kind & ACCESS_READ && is_followed(check, access) &&
        region_is_blank(engine, access->target.region))
        report_read(check, access);
    else if (access->kind & ACCESS_READ)
        check_copied(check, access);
    check_member(check, access);
}

static bool grows_with_indices(Term term) {
    if (!(term->depends & DEPENDS_FREE) || term->kind == TERM_SYMBOL)
        return true;
    for (size_t index = 0; index < term->count; index++)
        if (!grows_with_indices(term->operands[index]) ||
            (term->kind == TERM_SUM && term->coefficients[index] < 0))
            return false;
    return term->kind == TERM_SUM || term->kind == TERM_PRODUCT || term->kind == TERM_WRAP;
}

// A write of the region, if each has a guard that leaves out its first element, as a stencil leaves
// out the border; or NULL.
static const Access *skips_start(const Engine *engine, const KernelRun *run, const Region *region) {
    const Access *write = NULL;
    EACH(access, &run->accesses) {
        if (access->target.region != region || !(access->kind & ACCESS_WRITE))
            continue;
        Term offset = access->target.offset;
        if (!term_is(term_at_start(engine, offset), 0) || !grows_with_indices(offset) ||
            !term_is(term_at_start(engine, access->guard), 0) || access->in_loop ||
            (access->guard->depends & ~offset->depends & DEPENDS_FREE))
            return NULL;
        write = access;
    }
    return write;
}

static void report_flag(Check *check, const Access *read, const char *part) {
    const Access *flag = first_fill(check, read->target.region)->flag;
    if (flag)
        add_note(check, report_blank(check, read, part), flag->site.location,
                 "it is set only for certain data");
}

static void check_source(Check *check, const Transfer *transfer, Access read) {
    const Engine *engine = check->engine;
    if (term_is(transfer->bytes.value.term, 0) || !is_followed(check, &read) ||
        read.target.region->space != SPACE_DEVICE)
        return;
    bool is_blank = region_is_blank(engine, read.target.region);
    Term offset;
    const Region *target = pointer_region(engine, transfer->target.value.term, &offset);
    if (space_is_device_only(pointer_space(engine, transfer->target.value.term))) {
        // What goes to an array, or to a caller's buffer, is read out of sight.
        if (is_blank && target && target->kind == REGION_UNKNOWN)
            report_read(check, &read);
        else if (is_blank && target && term_is(offset, 0) && read.is_only_target)
            *first_fill(check, target) = (FirstFill){.call = transfer->call->node,
                                                     .location = transfer->call->site.location,
                                                     .blank_source = read.target.region};
        return;
    }
    if (transfer->direction != DIRECTION_DEVICE_TO_HOST &&
        transfer->direction != DIRECTION_INFERRED)
        return;
    if (!is_blank)
        report_flag(check, &read, "although the kernel may have left it unwritten");
    const KernelRun *run = is_blank ? NULL : first_fill(check, read.target.region)->only_run;
    const Access *inner = run && transfer->bytes.value.term == read.target.region->size.term
                              ? skips_start(engine, run, read.target.region)
                              : NULL;
    if (inner)
        add_note(check,
                 report_blank(check, &read, "whole, and nothing has written its first element"),
                 inner->site.location, "the first thread does not get here");
    // A program that copies and never computes is timing its copies, whatever they hold.
    if (is_blank &&
        (((History *)check->state)->has_computed || !heuristic(engine, "copies-alone-are-timed")))
        report_read(check, &read);
}

static void on_transfer(Check *check, const Transfer *transfer) {
    note_fill(check, transfer);
    if (!transfer->source.value.term)
        return;
    Targets targets;
    pointer_targets(check->engine, transfer->source.value.term, &targets);
    for (size_t index = 0; index < targets.count; index++)
        check_source(check, transfer,
                     (Access){.kind = ACCESS_READ,
                              .site = transfer->call->site,
                              .call = transfer->call,
                              .pointer = transfer->source.value,
                              .node = transfer->source.node,
                              .target = targets.items[index],
                              .is_only_target = targets.count == 1});
}

// A flag that is the same for all threads may say whether the buffer is in use at all.
static bool is_behind_flag(const Engine *engine, const Access *access) {
    Parts conditions = term_conjuncts(&access->guard);
    for (size_t index = 0; index < conditions.count; index++)
        if (!term_is_constant(conditions.items[index]) &&
            !(conditions.items[index]->depends & (DEPENDS_FREE | DEPENDS_PER_THREAD)) &&
            !term_contains(access->target.when, conditions.items[index]))
            return heuristic(engine, "flag-says-buffer-is-used");
    return false;
}

// A kernel that writes where it cannot was probably meant to write what now looks blank.
static bool is_sound(const Engine *engine, const KernelRun *run) {
    EACH(access, &run->accesses) {
        const Region *region = access->target.region;
        // A buffer that is left out is a null pointer, and other paths have one.
        if (!region && !access->is_only_target && access->target.kind != TARGET_UNKNOWN)
            continue;
        if (access->kind & ACCESS_WRITE &&
            (!region || (space_is_pageable(region->space) &&
                         heuristic(engine, "stray-write-was-meant-for-buffer"))))
            return false;
    }
    return true;
}

// Whether a condition looks at data that differs between threads, and not just at a loaded size.
static bool tests_data(Term term) {
    if (term->symbol)
        return (term->depends & DEPENDS_LOADED) &&
               (term->depends & (DEPENDS_FREE | DEPENDS_PER_THREAD));
    for (size_t index = 0; (term->depends & DEPENDS_LOADED) && index < term->count; index++)
        if (tests_data(term->operands[index]))
            return true;
    return false;
}

// A read under a test of data may be of just those flags that the same data raised.
static void check_flags(Check *check, const Access *read) {
    if (!tests_data(read->guard))
        report_flag(check, read, "although an earlier kernel may have left it unwritten");
}

static void check_fetches(Check *check, const Launch *launch) {
    const Engine *engine = check->engine;
    EACH(fetch, &launch->run->fetches) {
        Access read = *fetch;
        read.pointer = handle_memory(engine, fetch->pointer.term);
        read.target.region = pointer_region(engine, read.pointer.term, &read.target.offset);
        read.launch = launch;
        if (is_followed(check, &read) && region_is_blank(engine, read.target.region) &&
            !is_behind_flag(engine, &read))
            report_blank(check, &read, "through a texture, before anything has written it");
    }
}

static void check_first_reads(Check *check, const Launch *launch) {
    const Engine *engine = check->engine;
    Map seen = {0};
    EACH(access, &launch->run->accesses) {
        const Region *region = access->target.region;
        if (!region || map_get_pointer(&seen, region))
            continue;
        // The members of a record may have been written one by one.
        if (access->kind != ACCESS_READ || !term_is_constant(access->target.offset) ||
            region_is_blank(engine, region))
            map_put_pointer(engine->arena, &seen, region, region);
        if (region_is_inferred(region) && launch->run->is_complete &&
            !is_behind_flag(engine, access))
            check_member(check, access);
        // A pointer that is read from blank memory is reported where it is followed.
        bool is_pointer = access->type && access->type->kind == TYPE_POINTER;
        if (!(access->kind & ACCESS_READ) || is_pointer || !is_followed(check, access) ||
            (region->is_escaped && !launch->run->is_complete) || is_behind_flag(engine, access) ||
            may_be_stored_first(engine, launch->run, access))
            continue;
        if (blank_part(engine, access)) {
            report_read(check, access);
        } else {
            check_copied(check, access);
            check_flags(check, access);
            check_unfilled_rest(check, access);
        }
    }
}

static bool sets_flag(const Check *check, const Access *access) {
    if (access->kind != ACCESS_WRITE || !is_followed(check, access) ||
        !term_is_constant(access->stored.term))
        return false;
    if (access->bytes.term == access->target.region->size.term)
        return access->guard->depends & DEPENDS_LOADED;
    return term_is(access->stored.term, 1) && access->type && access->type->kind != TYPE_FLOAT &&
           tests_data(access->guard);
}

// A single number or an array of flags that threads only raise, on finding something, needs a value
// for when none does.
static void note_flags(Check *check, const KernelRun *run) {
    const Engine *engine = check->engine;
    EACH(access, &run->accesses) {
        const Region *region = access->target.region;
        bool is_flag = sets_flag(check, access) && region_is_blank(engine, region);
        if (is_flag)
            EACH(other, &run->accesses)
                is_flag &= other->target.region != region ||
                           (sets_flag(check, other) && other->stored.term == access->stored.term);
        if (is_flag)
            first_fill(check, region)->flag = access;
    }
}

static void note_kernel_write(Check *check, const KernelRun *run, const Access *access) {
    const Region *region = access->target.region;
    if (access->kind & ACCESS_WRITE)
        lose_sight(check, region);
    if (!(access->kind & ACCESS_WRITE) || !region || region->kind != REGION_ALLOCATION)
        return;
    FirstFill *fill = first_fill(check, region);
    bool is_only = fill->only_run == run || region_is_blank(check->engine, region);
    *fill = (FirstFill){.only_run = is_only ? run : NULL};
}

static void on_kernel(Check *check, const Launch *launch) {
    History *history = check->state;
    bool is_readable = launch->run && is_sound(check->engine, launch->run);
    // Code that the run left out cannot write a buffer that was never let out of sight.
    if (is_readable)
        check_first_reads(check, launch);
    if (!is_readable || !launch->run->is_complete) {
        history->fills = (Map){0};
        lose_sight(check, NULL);
        return;
    }
    history->has_computed = true;
    check_fetches(check, launch);
    EACH(access, &launch->run->accesses)
        note_kernel_write(check, launch->run, access);
    note_flags(check, launch->run);
}

const Rule rule_uninitialized_device_memory = {.state_size = sizeof(History),
                                               .on_return = on_return,
                                               .on_access = on_access,
                                               .on_transfer = on_transfer,
                                               .on_kernel = on_kernel};
