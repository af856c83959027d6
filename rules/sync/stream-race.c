// Work on two streams uses the same bytes, one of them writing, and nothing orders the two.
#include "rules/support/host.h"

#include "analysis/overlap/overlap.h"
#include "models/streams/handles.h"
#include "models/table/api.h"

static const char *describe_use(const Engine *engine, const Work *work, const Access *access) {
    const IrFunction *function = work->call ? work->call->function : NULL;
    if (api_has(engine, function, VERB_ALLOCATE))
        return "allocates";
    return api_has(engine, function, VERB_RELEASE) ? "releases" : describe_access(access->kind);
}

static bool is_on_default_stream(const Work *work) {
    return lanes_are_legacy(work->lanes) || lanes_are(work->lanes, PER_THREAD_LANE);
}

static const char *advice(const Engine *engine, const Work *work, const Work *earlier) {
    if (work_is_message(earlier))
        return "wait for its request first, with MPI_Wait";
    if (earlier->lingers)
        return "that call may return before the memory is written: queue it on this stream, or "
               "call cudaDeviceSynchronize() after it";
    if (devices_differ(lane_device(engine, work->lanes.items[0]),
                       lane_device(engine, earlier->lanes.items[0])))
        return "each device has its own default stream: order the two with cudaEventRecord and "
               "cudaStreamWaitEvent";
    if (is_on_default_stream(earlier) || is_on_default_stream(work))
        return "use one stream for both: a non-blocking or per-thread stream does not wait for "
               "the default stream, nor it for them";
    return "use one stream for both, or order them with cudaEventRecord and cudaStreamWaitEvent";
}

static void report_race(Check *check, const Work *work, const Access *access, const Work *earlier,
                        const Access *other, bool in_graph) {
    const Engine *engine = check->engine;
    Finding *finding = report_from(check, CAUSE(ORDER, earlier, work->stream), work->site.location,
                                   "%s %s %s, and nothing orders it after %s, which %s it %s",
                                   describe_work(engine, work), describe_use(engine, work, access),
                                   describe_operand(engine, access), describe_work(engine, earlier),
                                   describe_use(engine, earlier, other),
                                   in_graph                   ? "in the same graph"
                                   : work_is_message(earlier) ? "in the background"
                                                              : "on another stream");
    add_note(check, finding, earlier->site.location, "%s is queued here%s",
             describe_work(engine, earlier),
             term_is(earlier->stream, 0) ? ", on the default stream" : "");
    if (work->launch)
        add_note(check, finding, access->site.location, "one access is here");
    if (earlier->launch)
        add_note(check, finding, other->site.location, "the other access is here");
    note_callers(check, finding, work->site);
    add_help(
        check, finding, "%s",
        in_graph
            ? "make this depend on it, with an event during capture or among a node's dependencies"
            : advice(engine, work, earlier));
    // One wait would end all the uploads so far, and would order nothing else.
    if (earlier->lingers) {
        add_cause(check, finding, CAUSE(ORDER, engine->entry));
        explain(check, finding, CAUSE(ORDER, engine->entry));
        return;
    }
    // One wait would order all of this stream after the earlier work. And streams that take turns
    // on a buffer with no order at all race at each turn.
    const Region *region = access->target.region;
    explain(check, finding, CAUSE(ORDER, earlier, work->stream));
    add_cause(check, finding, CAUSE(ORDER, earlier, region));
    add_cause(check, finding, CAUSE(ORDER, earlier->launch));
    if (work->time)
        explain(check, finding, CAUSE(ORDER, work, region));
}

static bool has_same_arguments(const Work *work, const Value *left, const Value *right,
                               size_t count) {
    for (size_t index = 0; index < count; index++)
        if (left[index].term != right[index].term && left[index].term != work->stream)
            return false;
    return true;
}

static bool is_repetition(const Work *work, const Work *earlier) {
    const Launch *launch = work->launch, *other = earlier->launch;
    if (launch && other)
        return launch->node == other->node && launch->kernel == other->kernel &&
               launch->count == other->count &&
               has_same_arguments(work, launch->arguments, other->arguments, launch->count);
    return !launch && !other && work->call->node == earlier->call->node &&
           has_same_arguments(work, work->call->arguments, earlier->call->arguments,
                              work->call->count);
}

typedef struct {
    ConflictSearch conflict;
    const Work *work;
    bool counts_lingering;
} RaceSearch;

// A call that is made again with the same arguments stores the same values, in whichever order.
static bool stores_the_same(const ConflictSearch *search, const Work *earlier,
                            const Access *other) {
    const Engine *engine = search->engine;
    return (other->kind | search->pending.access->kind) == ACCESS_WRITE &&
           is_repetition(((const RaceSearch *)search)->work, earlier) &&
           heuristic(engine, "repeated-work-stores-the-same");
}

static bool is_exempt(const ConflictSearch *search, const Work *earlier, const Access *other) {
    return earlier->lingers != ((const RaceSearch *)search)->counts_lingering ||
           stores_the_same(search, earlier, other);
}

static bool check_access(Check *check, RaceSearch *search, const Access *access) {
    const Region *region = access->target.region;
    const Work *earlier = region && !space_is_pageable(region->space)
                              ? find_pending_conflict(&search->conflict, access)
                              : NULL;
    if (earlier)
        report_race(check, search->work, access, earlier, search->conflict.other,
                    search->conflict.pending.beside);
    return earlier;
}

static bool check_work(Check *check, const Work *work, PendingSearch among, bool counts_lingering) {
    RaceSearch search = {{among, check->engine, .is_exempt = is_exempt}, work, counts_lingering};
    EACH(footprint, &work->footprints)
        EACH(access, &(*footprint)->accesses)
            if (check_access(check, &search, *access))
                return true;
    return false;
}

static bool only_reads(const ConflictSearch *search, const Work *work, const Access *other) {
    (void)search, (void)work;
    return !(other->kind & ACCESS_WRITE);
}

// Work in a list, none of which runs yet, that writes what `work` reads; or NULL.
static const Work *find_writer(const Engine *engine, const Work *work, const Captured *list,
                               const Access **read) {
    Captured outside = {.work = *work, .older = list};
    ConflictSearch search = {{.beside = &outside}, engine, .is_exempt = only_reads};
    EACH(footprint, &work->footprints) {
        EACH(access, &(*footprint)->accesses) {
            const Work *writer =
                (*access)->kind & ACCESS_READ ? find_pending_conflict(&search, *access) : NULL;
            *read = *access;
            if (writer)
                return writer;
        }
    }
    return NULL;
}

// A kernel that reads what captured work writes was meant to be captured after it.
static void check_uncaptured(Check *check, const Work *work, const Capture *capture) {
    const Engine *engine = check->engine;
    const Access *read = NULL;
    const Work *writer = find_writer(engine, work, capture->captured, &read);
    if (!writer)
        return;
    Finding *finding =
        report(check, work->site.location,
               "%s reads %s, which captured work writes, but its stream is not being "
               "captured: it runs now, and is left out of the graph",
               describe_work(engine, work), describe_operand(engine, read));
    add_note(check, finding, writer->site.location, "%s is captured here",
             describe_work(engine, writer));
    add_note(check, finding, capture->site.location, "the capture begins here");
    note_callers(check, finding, work->site);
    add_help(check, finding,
             "launch it on the captured stream, or on one that waits for an event recorded there");
    add_cause(check, finding, CAUSE(STREAM, work->launch));
    explain(check, finding, CAUSE(ORDER, work->launch));
}

static void check_inside_group(Check *check, const Work *work) {
    const Engine *engine = check->engine;
    const Access *read = NULL;
    const Work *writer = find_writer(engine, work, streams_held(engine), &read);
    if (!writer)
        return;
    Finding *finding = report(
        check, work->site.location,
        "%s reads %s before %s writes it, since that is not queued until its group ends",
        describe_work(engine, work), describe_operand(engine, read), describe_work(engine, writer));
    add_note(check, finding, writer->site.location, "this is inside a group");
    note_callers(check, finding, work->site);
    add_help(check, finding, "move it after ncclGroupEnd");
}

// A race with work that only may linger must not hide a plainer one.
static void on_work(Check *check, const Work *work) {
    PendingSearch among = {.unordered = &work->lanes};
    if (!check_work(check, work, among, false) && !lanes_are_legacy(work->lanes))
        check_work(check, work, among, true);
    const Engine *engine = check->engine;
    if (streams_held(engine))
        check_inside_group(check, work);
    // Default-stream work beside a blocking stream's capture fails outright.
    for (const Capture *capture = streams_capture(engine); capture; capture = capture->older)
        if (work->launch && !capture->is_uncertain &&
            !(lanes_are_legacy(work->lanes) &&
              streams_block(engine, streams_lanes(engine, capture->stream), UNKNOWN_DEVICE)))
            check_uncaptured(check, work, capture);
}

// A graph has all its dependencies by the time that it is instantiated.
static void on_call(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    Term handle = api_operand(engine, call, VERB_INSTANTIATE, 1).value.term;
    if (!handle)
        handle = api_operand(engine, call, VERB_UPDATE_GRAPH, 1).value.term;
    const Capture *graph = handle ? handle_finished_graph(engine, handle) : NULL;
    if (!graph || graph->is_uncertain)
        return;
    VECTOR(const Captured *) nodes = {0};
    for (const Captured *node = graph->captured; node; node = node->older)
        if (!node->follows_all)
            PUSH(engine->arena, &nodes, node);
    for (size_t index = nodes.count; index--;)
        check_work(check, &nodes.items[index]->work, (PendingSearch){.beside = nodes.items[index]},
                   false);
}

// Thrust has waited for its own stream before it touches memory, so what is left is on others.
static void on_access(Check *check, const Access *access) {
    if (access->launch || !access->call || access->side != SIDE_DEVICE ||
        api_model(check->engine, access->call->function))
        return;
    Work work = {.call = access->call, .site = access->site};
    RaceSearch search = {{.engine = check->engine, .is_exempt = is_exempt}, &work, false};
    check_access(check, &search, access);
}

const Rule rule_stream_race = {.on_call = on_call, .on_access = on_access, .on_work = on_work};
