// The host touches memory that work still queued on a stream uses.
#include "rules/support/host.h"

#include "analysis/overlap/overlap.h"
#include "models/streams/handles.h"
#include "models/table/api.h"

// A library such as MPI takes either kind of pointer, and uses it at once.
static bool is_immediate(const Engine *engine, const Access *access) {
    if (access->side != SIDE_EITHER)
        return access->side == SIDE_HOST && (access->target.region->space == SPACE_MANAGED ||
                                             access->target.region->space == SPACE_PINNED);
    return access->call && api_model(engine, access->call->function) &&
           !type_is_status(access->call->function->return_type) &&
           !api_has(engine, access->call->function, VERB_COPY) &&
           !api_has(engine, access->call->function, VERB_COPY_2D);
}

// A kernel that fences, or that uses volatile memory outside its block, is taken to signal the host
// on purpose, and how the host then waits for the signal is not followed.
static bool signals(const ConflictSearch *search, const Work *work, const Access *other) {
    (void)other;
    const Engine *engine = search->engine;
    bool has_signal = work->launch && work->launch->run && work->launch->run->has_handshake;
    EACH(footprint, &work->footprints)
        EACH(access, &(*footprint)->accesses)
            has_signal |= (*access)->is_volatile;
    return has_signal && heuristic(engine, "kernel-signals-host");
}

static void report_conflict(Check *check, const Access *access, const Work *work,
                            const Access *other) {
    const Engine *engine = check->engine;
    const Region *region = access->target.region;
    Finding *finding = report_from(
        check, CAUSE(WAIT, work), access->site.location, "%s %s %s while %s may still be %s it",
        describe_actor(engine, access), describe_access(access->kind),
        describe_memory(engine, access->node, region), describe_work(engine, work),
        other->kind & ACCESS_WRITE ? "writing" : "reading");
    add_note(check, finding, work->site.location, "this %s before its work is done",
             work->lingers ? "may return" : "returns");
    if (work->launch)
        add_note(check, finding, other->site.location, "the kernel %s it here",
                 describe_access(other->kind));
    note_callers(check, finding, access->site);
    int device = lane_device(engine, work->lanes.items[0]);
    if (work_is_message(work))
        add_help(check, finding, "wait for its request first, with MPI_Wait");
    else if (devices_differ(device, streams_device(engine)))
        add_help(check, finding,
                 "wait first, with cudaDeviceSynchronize() while device %d is current", device);
    else
        add_help(check, finding, "wait first, with %s",
                 term_is(work->stream, 0) ? "cudaDeviceSynchronize()"
                                          : "cudaStreamSynchronize on that stream");
    if (region->kind == REGION_UNKNOWN || access->side == SIDE_EITHER || work->lingers ||
        work_is_message(work) || overlap_is_guessed(engine, access, other))
        finding->severity = SEVERITY_WARNING;
    explain(check, finding, CAUSE(WAIT, work));
}

static void on_access(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    const Region *region = access->target.region;
    if (access->launch || !region || !is_immediate(engine, access))
        return;
    ConflictSearch search = {.engine = engine, .is_exempt = signals};
    const Work *work = find_pending_conflict(&search, access);
    if (work && !((work->lingers || work_is_message(work)) && access->side == SIDE_EITHER))
        report_conflict(check, access, work, search.other);
}

static bool is_use(PendingSearch *search, const Work *work, const Footprint *footprint) {
    (void)search, (void)footprint;
    return !work->lingers && (work->launch || work->call->site.location.offset !=
                                                  search->region->site.location.offset);
}

// cudaFree waits for no work if its memory came from a pool.
static void on_release(Check *check, const Release *release) {
    const Engine *engine = check->engine;
    const Region *region = pointer_region(engine, release->pointer.value.term, NULL);
    if (!region || region->is_many || !region_is_stream_ordered(region) ||
        !api_has(engine, release->call->function, VERB_WAIT_TO_FREE))
        return;
    const Work *work = streams_find(engine, &(PendingSearch){.region = region, .matches = is_use});
    if (!work)
        return;
    Finding *finding = report_from(
        check, CAUSE(WAIT, work), release->call->site.location,
        "%s releases %s while %s may still be using it", describe_call(engine, release->call),
        describe_memory(engine, release->pointer.node, region), describe_work(engine, work));
    finding->severity = SEVERITY_WARNING;
    add_cause(check, finding, CAUSE(LIFE, region));
    add_note(check, finding, region->site.location,
             "it comes from '%s', so releasing it waits for nothing", region->allocator);
    add_note(check, finding, work->site.location, "this returns before its work is done");
    note_callers(check, finding, release->call->site);
    add_help(check, finding, "release it with cudaFreeAsync on that stream, or wait first");
    explain(check, finding, CAUSE(WAIT, work));
}

const Rule rule_host_access_before_sync = {.on_access = on_access, .on_release = on_release};
