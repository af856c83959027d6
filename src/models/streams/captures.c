// Builds graphs. Several captures may go on at once, and each has clocks of its own for the streams
// and events that have become part of it, so each piece of its work knows what it depends on. A
// node that is added by hand is a short capture too: its handle is the stream, and the nodes that
// it depends on are events that it waits for.
#include "models/streams/captures.h"

#include "models/streams/queueing.h"

enum {
    RELAXED_MODE = 2, // cudaStreamCaptureModeRelaxed
};

static Capture *copy_of(const Engine *engine, const Capture *capture) {
    return arena_copy(engine->arena, capture, sizeof *capture);
}

// A capture goes on only if it does on both paths.
static const void *merge_captures(Engine *engine, Term selector, const void *first,
                                  const void *second) {
    const Capture *left = first, *right = second;
    if (!left || !right || left == right)
        return left == right ? left : NULL;
    Capture *merged = copy_of(engine, left->access_count > right->access_count ? left : right);
    merged->is_uncertain = left->is_uncertain || right->is_uncertain ||
                           left->stream != right->stream || left->edits != right->edits;
    merged->has_events = left->has_events || right->has_events;
    merged->signals_host = left->signals_host || right->signals_host;
    merged->clocks = clocks_join(engine, left->clocks, right->clocks);
    merged->all = clock_join(engine, left->all, right->all);
    merged->older = merge_captures(engine, selector, left->older, right->older);
    return merged;
}

static const void *merge_graphs(Engine *engine, Term selector, const void *left,
                                const void *right) {
    return left && right ? merge_captures(engine, selector, left, right) : left ? left : right;
}

static const Track captures_track = {merge_captures}, graph_track = {merge_graphs},
                   mode_track = {track_merge_terms};

const Capture *streams_capture(const Engine *engine) {
    return track_get(engine, &captures_track, NULL);
}

// A list of captures, with `replacement` in place of its part from `rest` on.
static const Capture *spliced(const Engine *engine, const Capture *list, const Capture *rest,
                              const Capture *replacement) {
    if (list == rest)
        return replacement;
    Capture *copy = copy_of(engine, list);
    copy->older = spliced(engine, list->older, rest, replacement);
    return copy;
}

static void replace(Engine *engine, const Capture *rest, const Capture *replacement) {
    track_set(engine, &captures_track, NULL,
              spliced(engine, streams_capture(engine), rest, replacement));
}

// Installs a copy of a capture for the caller to change.
static Capture *edit_capture(Engine *engine, const Capture *capture) {
    Capture *copy = copy_of(engine, capture);
    replace(engine, capture, copy);
    return copy;
}

Verdict capture_holds(const Engine *engine, const Capture *capture, Term handle) {
    if (handle && handle == capture->stream)
        return ALWAYS;
    Lanes lanes = streams_lanes(engine, handle);
    if (lanes_are(lanes, EVERY_LANE) || slots_get(capture->clocks, EVERY_LANE))
        return MAYBE;
    size_t count = 0;
    for (size_t index = 0; index < lanes.count; index++)
        count += slots_get(capture->clocks, lanes.items[index]) != NULL;
    return !count ? NEVER : count == lanes.count ? ALWAYS : MAYBE;
}

const Capture *streams_capture_of(const Engine *engine, Term handle) {
    const Capture *likeliest = NULL;
    for (const Capture *capture = streams_capture(engine); capture; capture = capture->older) {
        Verdict verdict = capture_holds(engine, capture, handle);
        if (verdict == ALWAYS)
            return capture;
        if (verdict == MAYBE && !likeliest)
            likeliest = capture;
    }
    return likeliest;
}

Capture *streams_edit_capture(Engine *engine, Term stream) {
    const Capture *capture = streams_capture_of(engine, stream);
    return capture ? edit_capture(engine, capture) : NULL;
}

void captures_doubt(Engine *engine) {
    for (const Capture *capture = streams_capture(engine); capture; capture = capture->older)
        if (!capture->is_uncertain)
            edit_capture(engine, capture)->is_uncertain = true;
}

void captures_forget(Engine *engine) {
    if (streams_capture(engine))
        track_set(engine, &captures_track, NULL, NULL);
}

// The order of work is only known while each handle is known.
static Lanes lanes_in_capture(Engine *engine, Term handle) {
    Lanes lanes = streams_lanes(engine, handle);
    if (lanes.count > 1 || lanes_are(lanes, EVERY_LANE))
        captures_doubt(engine);
    return lanes;
}

static void extend(const Engine *engine, Capture *capture, Lanes lanes, Clock past) {
    for (size_t index = 0; index < lanes.count; index++)
        clocks_advance(engine, &capture->clocks, lanes.items[index], past);
}

bool captures_take(Engine *engine, Work work) {
    if (!streams_capture_of(engine, work.stream))
        return false;
    lanes_in_capture(engine, work.stream);
    Capture *capture = edit_capture(engine, streams_capture_of(engine, work.stream));
    Clock past = clock_at(capture->clocks, work.lanes.items[0]);
    Captured *captured = NEW(engine->arena, Captured);
    *captured = (Captured){work, past, !clock_lacks(past, capture->all), capture->captured};
    capture->captured = captured;
    capture->access_count += work.access_count;
    clock_add(engine, &capture->all, &captured->work);
    clock_add(engine, &past, &captured->work);
    if (!lanes_are(work.lanes, EVERY_LANE) && slots_get(capture->clocks, work.lanes.items[0]))
        extend(engine, capture, (Lanes){{work.lanes.items[0]}, 1}, past);
    return true;
}

bool captures_record(Engine *engine, Term stream, Lanes event) {
    bool is_known = event.count == 1 && !lanes_are(event, EVERY_LANE);
    for (const Capture *capture = streams_capture(engine); capture; capture = capture->older)
        if (is_known && slots_get(capture->clocks, event.items[0]))
            slots_set(engine->arena, &edit_capture(engine, capture)->clocks, streams_tick(engine),
                      event.items[0], NULL);
    if (!streams_capture_of(engine, stream))
        return false;
    uint32_t lane = lanes_in_capture(engine, stream).items[0];
    Capture *capture = edit_capture(engine, streams_capture_of(engine, stream));
    capture->is_uncertain |= !is_known;
    if (!lanes_are(event, EVERY_LANE))
        extend(engine, capture, event, clock_at(capture->clocks, lane));
    return true;
}

void captures_wait_for_event(Engine *engine, Term stream, Term event) {
    if (!streams_capture_of(engine, event))
        return;
    Lanes waiting = lanes_in_capture(engine, stream), awaited = lanes_in_capture(engine, event);
    Capture *capture = edit_capture(engine, streams_capture_of(engine, event));
    extend(engine, capture, waiting, clock_at(capture->clocks, awaited.items[0]));
}

static bool may_be_relaxed(Term mode) {
    return !term_is_constant(mode) || term_is(mode, RELAXED_MODE);
}

static Term thread_mode(const Engine *engine) {
    Term mode = track_get(engine, &mode_track, NULL);
    return mode ? state_simplify(engine, mode) : engine->zero;
}

Term streams_exchange_mode(Engine *engine, Term mode) {
    Term previous = thread_mode(engine);
    track_set(engine, &mode_track, NULL, mode);
    return previous;
}

bool capture_is_strict(const Engine *engine, const Capture *capture) {
    return !capture->is_relaxed && !may_be_relaxed(thread_mode(engine));
}

const Work *capture_unjoined(const Engine *engine, const Capture *capture) {
    Clock past = clock_at(capture->clocks, streams_lanes(engine, capture->stream).items[0]);
    return capture->is_uncertain ? NULL : clock_lacks(past, capture->all);
}

static void begin(Engine *engine, Capture capture) {
    Lanes lanes = streams_lanes(engine, capture.stream);
    capture.older = streams_capture(engine);
    capture.is_uncertain |= lanes.count > 1 || lanes_are(lanes, EVERY_LANE);
    extend(engine, &capture, lanes, (Clock){0});
    track_set(engine, &captures_track, NULL, copy_of(engine, &capture));
}

void streams_begin_capture(Engine *engine, Term stream, Site site, Term mode, Term graph) {
    begin(engine, (Capture){.is_relaxed = may_be_relaxed(mode),
                            .stream = stream,
                            .graph = graph,
                            .site = site,
                            .guard = engine->state.guard});
}

void streams_begin_node(Engine *engine, Term node, Term graph) {
    const Capture *known = handle_graph(engine, graph);
    Capture capture = known ? *known : (Capture){0};
    capture.is_relaxed = true;
    capture.stream = node;
    capture.guard = engine->state.guard;
    begin(engine, capture);
}

void streams_add_dependency(Engine *engine, Term node) {
    Capture *capture = edit_capture(engine, streams_capture(engine));
    capture->is_uncertain |= capture_holds(engine, capture, node) != ALWAYS;
    Lanes lanes = streams_lanes(engine, node);
    for (size_t index = 0; index < lanes.count; index++)
        extend(engine, capture, streams_lanes(engine, capture->stream),
               clock_at(capture->clocks, lanes.items[index]));
}

Capture streams_end_capture(Engine *engine, Term stream) {
    const Capture *capture = streams_capture_of(engine, stream);
    if (!capture)
        return (Capture){.is_uncertain = true};
    replace(engine, capture, capture->older);
    Capture ended = *capture;
    ended.older = NULL;
    return ended;
}

// Calls that have no model may change a graph.
const Capture *handle_graph(const Engine *engine, Term handle) {
    const Region *region = pointer_region(engine, handle, NULL);
    return region && !region->is_escaped ? track_get(engine, &graph_track, region) : NULL;
}

void handle_set_graph(Engine *engine, const Region *region, const Capture *graph) {
    if (region && graph)
        track_set(engine, &graph_track, region, copy_of(engine, graph));
}

typedef struct {
    const Engine *engine;
    Capture *graph;
    uint32_t target; // the lane of the node that the edge leads to
    Clock past;      // of the node that it comes from
} Edge;

static void extend_dependent(uint32_t lane, const void *clock, const void *nothing, void *context) {
    (void)nothing;
    const Edge *edge = context;
    if (slots_get(*(const Clock *)clock, edge->target))
        clocks_advance(edge->engine, &edge->graph->clocks, lane, edge->past);
}

// Each node has some work on its own lane, so a clock shows whether it comes after that node.
static void add_edge(Edge *edge) {
    slots_compare(edge->graph->clocks, (Slots){0}, extend_dependent, edge);
    for (const Captured **link = &edge->graph->captured; *link;) {
        Captured *node = arena_copy(edge->engine->arena, *link, sizeof **link);
        if (lanes_are(node->work.lanes, edge->target) || slots_get(node->past, edge->target))
            node->past = clock_join(edge->engine, node->past, edge->past);
        *link = node;
        link = &node->older;
    }
}

// Work is compared only with older work, so an edge from a newer node leaves the order in doubt.
void handle_add_edge(Engine *engine, Term graph, Term from, Term to) {
    const Capture *known = handle_graph(engine, graph);
    if (!known) {
        memory_escape(engine, graph);
        return;
    }
    Capture edited = *known;
    Lanes source = streams_lanes(engine, from), target = streams_lanes(engine, to);
    edited.is_uncertain |=
        ++edited.edits > MAX_LISTED || !handle_is_node(engine, from) ||
        !handle_is_node(engine, to) || capture_holds(engine, known, from) != ALWAYS ||
        capture_holds(engine, known, to) != ALWAYS || source.items[0] >= target.items[0];
    if (!edited.is_uncertain)
        add_edge(
            &(Edge){engine, &edited, target.items[0], clock_at(known->clocks, source.items[0])});
    handle_set_graph(engine, pointer_region(engine, graph, NULL), &edited);
}

// They may also change it through one of its nodes.
const Capture *handle_finished_graph(const Engine *engine, Term handle) {
    const Capture *graph = handle_graph(engine, handle);
    for (const Captured *node = graph ? graph->captured : NULL; node; node = node->older)
        if (handle_is_node(engine, node->work.stream) &&
            pointer_region(engine, node->work.stream, NULL)->is_escaped)
            return NULL;
    return graph;
}

void handle_instantiate(Engine *engine, const Region *executable, Term graph) {
    const Capture *known = handle_finished_graph(engine, graph);
    if (!known) {
        memory_escape(engine, executable->base);
        return;
    }
    Capture capture = *known;
    Access *accesses = NEW_ARRAY(engine->arena, Access, capture.access_count);
    size_t left = capture.access_count;
    for (const Captured *captured = capture.captured; captured; captured = captured->older)
        for (size_t index = captured->work.access_count; index--;)
            accesses[--left] = captured->work.accesses[index];
    capture.accesses = accesses;
    handle_set_graph(engine, executable, &capture);
}
