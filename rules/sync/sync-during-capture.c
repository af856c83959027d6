// A call that waits for the device is made while a stream is being captured into a graph.
#include "rules/support/host.h"

#include "base/text.h"
#include "models/streams/handles.h"
#include "models/table/api.h"

#include <string.h>

static void point_to_capture(Check *check, Finding *finding, const Capture *capture, Site site) {
    add_note(check, finding, capture->site.location, "the capture begins here");
    note_callers(check, finding, site);
    add_help(check, finding, "move it before cudaStreamBeginCapture or after cudaStreamEndCapture");
}

static void report_call(Check *check, const Capture *capture, Site site, const char *what,
                        const char *why) {
    point_to_capture(
        check, report(check, site.location, "%s %s, which invalidates the capture", what, why),
        capture, site);
}

static bool is_on_other_device(const Engine *engine, const Capture *capture) {
    Lanes lanes = streams_lanes(engine, capture->stream);
    return devices_differ(lane_device(engine, lanes.items[0]), streams_device(engine));
}

// Thrust's algorithms wait for their stream, except under the par_nosync policy.
static bool is_waiting_thrust_call(const IrFunction *function) {
    if (!text_starts_with(function->name, "thrust::") || function->self ||
        function->parameters.count < 2)
        return false;
    const char *policy = function->parameters.items[0]->type->spelling;
    return strstr(policy, "execute_on_stream") && !strstr(policy, "nosync");
}

// A buffer that is made or grown when some stored pointer or size says so is usually in place by
// the time of the capture, after a run to warm up.
static bool is_on_demand(const Engine *engine, const Capture *capture) {
    TermList symbols = {0};
    Term tests = term_other_conjuncts(engine->terms, engine->state.guard, capture->guard);
    term_symbols(engine->arena, tests, &symbols);
    EACH(symbol, &symbols)
        if ((*symbol)->symbol->region && (*symbol)->symbol->region->kind == REGION_UNKNOWN)
            return true;
    return (tests->depends & DEPENDS_LOADED) || term_is_lost(tests);
}

// Why a call is not allowed now, or NULL.
static const char *objection(const Engine *engine, const Capture *capture, const Call *call) {
    const IrFunction *function = call->function;
    const Model *model = api_model(engine, function);
    if (!model)
        return is_waiting_thrust_call(function) ? "waits for its stream while one is being captured"
                                                : NULL;
    if (model->effects.count == 1) {
        Verb verb = model->effects.items[0].verb;
        Term awaited = api_operand(engine, call, verb, 0).value.term;
        if (verb == VERB_WAIT_DEVICE ||
            (verb == VERB_WAIT_CURRENT && !is_on_other_device(engine, capture)))
            return "waits for the device while a stream is being captured";
        if ((verb == VERB_WAIT || verb == VERB_QUERY) &&
            capture_holds(engine, capture, awaited) == ALWAYS)
            return "waits for work that is being captured and does not run";
    }
    bool allocates =
        api_has(engine, function, VERB_SERIALIZE) &&
        (api_has(engine, function, VERB_ALLOCATE) ||
         api_has(engine, function, VERB_ALLOCATE_PITCHED) ||
         api_has(engine, function, VERB_CREATE) || api_has(engine, function, VERB_PIN));
    bool releases = (api_has(engine, function, VERB_WAIT_DEVICE) ||
                     api_has(engine, function, VERB_WAIT_TO_FREE)) &&
                    api_has(engine, function, VERB_RELEASE);
    if (!(allocates || releases) || !capture_is_strict(engine, capture) ||
        is_on_demand(engine, capture))
        return NULL;
    return allocates ? "allocates while a stream is being captured"
                     : "releases memory while a stream is being captured";
}

// A container of Thrust's has just made its storage.
static void on_return(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    const Capture *capture = streams_capture(engine);
    if (!capture || !capture_is_strict(engine, capture) || !engine->regions->count)
        return;
    const Region *region = engine->regions->items[engine->regions->count - 1];
    if (region->is_owned && region->space == SPACE_DEVICE && !region->is_preset &&
        region->site.location.offset == call->site.location.offset && call->function->is_library)
        report_call(check, capture, call->site, "this container",
                    "allocates while a stream is being captured");
}

// A graph may wait only for its own events, unless the wait is external.
static void check_event(Check *check, const Call *call, const Capture *capture) {
    const Engine *engine = check->engine;
    Term event = api_operand(engine, call, VERB_AFTER, 0).value.term;
    const Region *region = pointer_region(engine, event, NULL);
    if (!region || region->is_escaped || capture->is_uncertain ||
        streams_capture_of(engine, event) ||
        !term_is(api_operand(engine, call, VERB_AFTER, 1).value.term, 0))
        return;
    const Work *record = streams_find(engine, &(PendingSearch){.region = region});
    if (!record)
        return;
    Finding *finding = report(
        check, call->site.location,
        "a stream that is being captured waits for an event that was recorded outside the capture");
    finding->severity = SEVERITY_WARNING;
    add_note(check, finding, record->site.location, "the event is recorded here");
    add_note(check, finding, capture->site.location, "the capture begins here");
    note_callers(check, finding, call->site);
    add_help(check, finding,
             "wait for it before the capture begins, or pass cudaEventWaitExternal");
}

// What may not be done with a stream that is being captured.
static void check_captured_stream(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    Term stream = api_stream(call).value.term;
    const Capture *capture = stream ? streams_capture_of(engine, stream) : NULL;
    if (!capture || capture_holds(engine, capture, stream) != ALWAYS)
        return;
    if (api_has(engine, call->function, VERB_AFTER))
        check_event(check, call, capture);
    const Region *freed =
        pointer_region(engine, api_operand(engine, call, VERB_RELEASE, 0).value.term, NULL);
    if (freed && call->function->is_library && freed->allocator &&
        name_matches(freed->allocator, "cudaMalloc* cuMemAlloc*") &&
        !region_is_stream_ordered(freed))
        point_to_capture(
            check,
            report(check, call->site.location,
                   "%s fails, since it is captured and releases memory that no graph allocated",
                   describe_call(engine, call)),
            capture, call->site);
    if (api_has(engine, call->function, VERB_BEGIN_CAPTURE)) {
        Finding *finding =
            report(check, call->site.location, "this stream is being captured already");
        add_note(check, finding, capture->site.location, "that capture begins here");
        note_callers(check, finding, call->site);
    }
}

static void on_call(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    if (api_has(engine, call->function, VERB_BEGIN_CAPTURE) &&
        lanes_are_legacy(streams_lanes(engine, api_stream(call).value.term)))
        add_help(check,
                 report(check, call->site.location, "the legacy default stream cannot be captured"),
                 "capture a stream from cudaStreamCreate");
    if (streams_capture(engine) && !engine->launch && api_model(engine, call->function))
        check_captured_stream(check, call);
    for (const Capture *capture = streams_capture(engine); capture; capture = capture->older) {
        const char *why = engine->launch ? NULL : objection(engine, capture, call);
        if (why)
            report_call(check, capture, call->site, describe_call(engine, call), why);
    }
}

static void on_work(Check *check, const Work *work) {
    const Engine *engine = check->engine;
    for (const Capture *capture = streams_capture(engine); capture; capture = capture->older)
        if (lanes_are_legacy(work->lanes) &&
            streams_block(engine, streams_lanes(engine, capture->stream),
                          lane_device(engine, work->lanes.items[0])))
            report_call(
                check, capture, work->site, describe_work(engine, work),
                "runs on the default stream and so waits for the stream that is being captured");
}

const Rule rule_sync_during_capture = {
    .on_call = on_call, .on_return = on_return, .on_work = on_work};
