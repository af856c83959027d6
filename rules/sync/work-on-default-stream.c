// A function that is given a stream, or an object that holds one, leaves some of its work on the
// default stream. Where the stream's creation is seen, so is its kind, and stream-race decides
// instead, unless the stream is being captured and the function ignores it.
#include "rules/support/host.h"
#include "rules/sync/held_stream.h"
#include "rules/sync/stream_edit.h"

#include "models/table/api.h"

typedef struct {
    const IrVariable *variable;
    bool is_named;
} NameSearch;

static void find_variable(const IrNode *node, void *context) {
    NameSearch *search = context;
    search->is_named |= node->kind == IR_VARIABLE && node->variable == search->variable;
}

// A stream of unknown kind that a function has, as a parameter or from a call.
typedef struct {
    const IrFunction *function;
    const char *name;
    bool is_ignored; // the function never names the parameter
    bool is_parameter;
} Given;

// A launch on the default stream.
typedef struct {
    Work work;
    const Given *given;
    bool is_overtaken; // the other stream was used while it was pending
} Stray;

// What has been queued, on any path.
typedef struct {
    Map given; // by function
    VECTOR(Stray) strays;
    bool has_stray, has_given, launches_on_given;
    uint32_t last_record;
    Map recorded; // by event, its last Record if that was on the default stream
    Work timed;   // the last launch on the given stream, unless the host has waited since
} Queued;

typedef struct {
    Work work, timed;
} Record;

static bool is_unknown_stream(const Engine *engine, Term stream) {
    Targets targets;
    pointer_targets(engine, stream, &targets);
    for (size_t index = 0; index < targets.count; index++)
        if (targets.items[index].region && targets.items[index].region->kind == REGION_UNKNOWN)
            return true;
    return false;
}

static void set_given(Check *check, const IrFunction *function, const Given *given) {
    Arena *arena = check->engine->arena;
    map_put_pointer(arena, &((Queued *)check->state)->given, function,
                    given ? arena_copy(arena, given, sizeof *given) : NULL);
}

typedef struct {
    PendingSearch search;
    uint32_t time;
} WorkSearch;

static bool has_time(PendingSearch *search, const Work *work, const Footprint *footprint) {
    (void)footprint;
    return work->time == ((WorkSearch *)search)->time;
}

static bool is_pending(const Engine *engine, const Work *work) {
    WorkSearch search = {{.matches = has_time}, work->time};
    return streams_find(engine, &search.search);
}

// Whatever the call does with that stream, it does not wait for the default one.
static void note_use_of_stream(Check *check, const Call *call) {
    Queued *queued = check->state;
    Term stream = queued->strays.count ? api_stream(call).value.term : NULL;
    if (!stream || !is_unknown_stream(check->engine, stream) ||
        ir_body(check->engine->unit, call->function))
        return;
    EACH(stray, &queued->strays)
        stray->is_overtaken = stray->is_overtaken || is_pending(check->engine, &stray->work);
}

// Beside the capture of a blocking stream, default-stream work fails, which is another rule's.
static bool is_captured_apart(const Engine *engine, Term stream) {
    for (const Capture *capture = streams_capture(engine); capture; capture = capture->older)
        if (capture->stream == stream && !capture->is_uncertain)
            return !streams_block(engine, streams_lanes(engine, stream), UNKNOWN_DEVICE);
    return false;
}

static void on_call(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    IrFunction *function = call->function;
    note_use_of_stream(check, call);
    for (size_t index = 0; !function->is_library && index < function->parameters.count; index++) {
        const IrVariable *parameter = function->parameters.items[index];
        if (!type_is_stream(parameter->type) || !*parameter->name)
            continue;
        NameSearch search = {parameter, false};
        Term stream = call_argument(call, index).value.term;
        bool is_unknown = is_unknown_stream(engine, stream);
        bool is_captured = is_captured_apart(engine, stream);
        if (is_unknown || is_captured)
            ir_walk(ir_body(engine->unit, function), find_variable, &search);
        set_given(check, function,
                  is_unknown || (is_captured && !search.is_named)
                      ? &(Given){function, parameter->name, !search.is_named, true}
                      : NULL);
        return;
    }
}

// That of the innermost function around a site that has one.
static const Given *given_at(const Queued *queued, const Site *site) {
    const Given *given = NULL;
    for (; site && !given; site = site->caller)
        given = site->function ? map_get_pointer(&queued->given, site->function) : NULL;
    return given;
}

static bool is_on_given_stream(const Engine *engine, const Work *work) {
    return is_unknown_stream(engine, work->stream);
}

typedef struct {
    PendingSearch search;
    const Engine *engine;
    const Work *work;
    bool writes;
    uint32_t since;
} StraySearch;

// One of the two is on the default stream and the other on the given one, and one of them writes.
static bool is_across_streams(PendingSearch *base, const Work *earlier,
                              const Footprint *footprint) {
    const StraySearch *search = (StraySearch *)base;
    bool is_later_stray = term_is(search->work->stream, 0);
    return earlier->time > search->since && !earlier->lingers &&
           (is_later_stray || term_is(earlier->stream, 0)) &&
           is_on_given_stream(search->engine, is_later_stray ? earlier : search->work) &&
           (search->writes || (footprint && footprint->written.low <= footprint->written.high));
}

static void report_work(Check *check, const Work *stray, const Work *other, const Given *given) {
    const Engine *engine = check->engine;
    Finding *finding = report(check, stray->site.location,
                              "%s runs on the default stream, although '%s' is given '%s'",
                              describe_work(engine, stray), given->function->name, given->name);
    if (other)
        add_note(check, finding, other->site.location,
                 stray->footprints.count
                     ? "%s uses the same memory on that stream, and the two are not ordered if it "
                       "is non-blocking"
                     : "%s runs on that stream, and is not timed if it is non-blocking",
                 describe_work(engine, other));
    note_callers(check, finding, stray->site);
    add_help(check, finding, "queue it on '%s'", given->name);
    explain(check, finding, CAUSE(STREAM, stray->launch));
    explain(check, finding, CAUSE(ORDER, stray->launch));
    if (stray->launch && given->is_parameter && stray->site.function == given->function)
        offer_stream(check, finding, stray->site.location, given->name);
}

// Two events on the default stream lie around a launch on the given one.
static void check_timing(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    Queued *queued = check->state;
    const Record *ends[2];
    for (size_t end = 0; end < COUNT_OF(ends); end++)
        ends[end] = map_get_pointer(&queued->recorded,
                                    api_operand(engine, call, VERB_ELAPSED, end).value.term);
    const Given *given = ends[1] ? given_at(queued, &ends[1]->work.site) : NULL;
    if (given && ends[0] && ends[0]->work.time < ends[1]->timed.time)
        report_work(check, &ends[1]->work, &ends[1]->timed, given);
}

static void on_return(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    const IrFunction *function = call->function, *caller = call->site.function;
    if (api_has(engine, function, VERB_ELAPSED))
        check_timing(check, call);
    Work *timed = &((Queued *)check->state)->timed;
    if (timed->time &&
        (api_has(engine, function, VERB_WAIT) || api_has(engine, function, VERB_WAIT_CURRENT) ||
         api_has(engine, function, VERB_WAIT_DEVICE) || api_has(engine, function, VERB_AFTER)))
        timed->time = 0;
    if (!function->is_library && caller && type_is_stream(function->return_type) &&
        is_unknown_stream(engine, call->result.term) && !given_at(check->state, &call->site))
        set_given(
            check, caller,
            &(Given){caller, arena_format(engine->arena, "%s()", function->name), false, false});
}

static void note_record(Check *check, const Work *work) {
    const Engine *engine = check->engine;
    Queued *queued = check->state;
    Term event = api_operand(engine, work->call, VERB_RECORD, 0).value.term;
    queued->last_record = work->time;
    Record *kept = term_is(work->stream, 0) ? NEW(engine->arena, Record) : NULL;
    if (kept) {
        *kept = (Record){*work, queued->timed};
        kept->work.call = arena_copy(engine->arena, work->call, sizeof(Call));
    }
    map_put_pointer(engine->arena, &queued->recorded, event, kept);
}

static void check_shared_memory(Check *check, const Work *work) {
    const Engine *engine = check->engine;
    bool is_stray = term_is(work->stream, 0);
    EACH(footprint, &work->footprints) {
        Range written = (*footprint)->written;
        // An event may order the two, so only work since the last record counts.
        StraySearch search = {{.region = (*footprint)->region, .matches = is_across_streams},
                              engine,
                              work,
                              written.low <= written.high,
                              ((Queued *)check->state)->last_record};
        const Work *earlier = (*footprint)->region->kind != REGION_VARIABLE
                                  ? streams_find(engine, &search.search)
                                  : NULL;
        const Work *stray = is_stray ? work : earlier;
        const Given *given = earlier ? given_at(check->state, &stray->site) : NULL;
        if (given)
            report_work(check, stray, is_stray ? earlier : work, given);
    }
}

// Code that has tested a stream may have found it to be the default one.
static bool has_tested_stream(const Engine *engine) {
    TermList symbols = {0};
    term_symbols(engine->arena, engine->state.guard, &symbols);
    EACH(symbol, &symbols) {
        const Region *region = (*symbol)->symbol->region;
        if (region && region->kind == REGION_UNKNOWN && !region->element &&
            state_decide(engine, term_truth(engine->terms, *symbol)) == NEVER)
            return true;
    }
    return false;
}

static void on_work(Check *check, const Work *work) {
    const Engine *engine = check->engine;
    Queued *queued = check->state;
    const Given *given = given_at(queued, &work->site);
    bool is_stray = term_is(work->stream, 0), is_on_given = is_on_given_stream(engine, work);
    if (work->call && api_has(engine, work->call->function, VERB_RECORD))
        note_record(check, work);
    if (work->launch && is_stray && given && given->is_ignored)
        report_work(check, work, NULL, given);
    else if (work->launch && is_stray && !work->launch->is_assumed && !work->launch->is_library &&
             !has_tested_stream(engine))
        PUSH(engine->arena, &queued->strays, (Stray){*work, given, false});
    if (work->launch && is_on_given)
        queued->timed = *work;
    queued->has_stray |= is_stray;
    queued->has_given |= is_on_given;
    queued->launches_on_given |= is_on_given && work->launch;
    if (given && queued->has_stray && queued->has_given)
        check_shared_memory(check, work);
}

static void report_held(Check *check, const Work *stray, const HeldStream *held) {
    Finding *finding =
        report(check, stray->site.location,
               "%s runs on the default stream, although '%s' holds a stream in '%s'",
               describe_work(check->engine, stray), held->owner->spelling, held->field->name);
    add_note(check, finding, held->use, "other work is queued on that stream here");
    note_callers(check, finding, stray->site);
    add_help(check, finding, "queue it on that stream");
}

// A launch that the function waits for or records an event after is ordered on purpose, and a
// stream that only gets copies is there to overlap them with kernels.
static void on_finish(Check *check) {
    const Engine *engine = check->engine;
    const Queued *queued = check->state;
    if (!queued->strays.count || (queued->has_given && !queued->launches_on_given) ||
        !heuristic(engine, "stream-at-hand-is-meant"))
        return;
    EACH(stray, &queued->strays) {
        if (stray->work.time < queued->last_record ||
            !(stray->is_overtaken || is_pending(engine, &stray->work)))
            continue;
        const HeldStream *held = stray->given || engine->entry->role == ROLE_CONSTRUCTOR
                                     ? NULL
                                     : held_stream(engine, engine->entry);
        if (stray->given)
            report_work(check, &stray->work, NULL, stray->given);
        else if (held)
            report_held(check, &stray->work, held);
    }
}

const Rule rule_work_on_default_stream = {.state_size = sizeof(Queued),
                                          .on_call = on_call,
                                          .on_return = on_return,
                                          .on_work = on_work,
                                          .on_finish = on_finish};
