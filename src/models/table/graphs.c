// The verbs that make graphs, by capture or node by node, and run them.
#include "models/table/perform.h"

#include "engine/model.h"

// What a graph holds is not followed once a capture has added to it.
void verb_begin_capture(Performance *performance) {
    Term graph = perform_term(performance, 1);
    if (graph)
        memory_escape(performance->engine, graph);
    streams_begin_capture(performance->engine, performance->stream, performance->call->site,
                          perform_term(performance, 0), graph);
}

void verb_exchange_mode(Performance *performance) {
    Engine *engine = performance->engine;
    Term mode = operand_element(engine, performance->operands[0], 0).argument.value.term;
    perform_output(
        performance,
        streams_exchange_mode(engine, mode ? mode : term_unknown(engine, (Range){0, 2}, "mode")));
}

// A stream that is not seen to be captured may be so by a caller.
void verb_capture_status(Performance *performance) {
    Engine *engine = performance->engine;
    bool is_captured = streams_capture_of(engine, performance->stream);
    perform_output(performance,
                   is_captured ? engine->one : term_unknown(engine, (Range){0, 2}, "status"));
}

void verb_end_capture(Performance *performance) {
    Engine *engine = performance->engine;
    Capture capture = streams_end_capture(engine, performance->stream);
    if (capture.graph)
        perform_output(performance, capture.graph);
    else if (!term_is(perform_term(performance, 0), 0))
        handle_set_graph(engine, perform_create(performance, "cudaGraphDestroy", NULL), &capture);
}

// The holder is often among the dependencies, so they are read first.
void verb_node(Performance *performance) {
    Engine *engine = performance->engine;
    Term count = perform_term(performance, 3);
    TermList dependencies = {0};
    if (term_is_constant(count) && count->value <= MAX_LISTED)
        for (int64_t index = 0; index < count->value; index++)
            PUSH(engine->arena, &dependencies,
                 operand_element(engine, performance->operands[2], index).argument.value.term);
    else
        PUSH(engine->arena, &dependencies, NULL);
    Region *node = perform_create(performance, "cudaGraphDestroyNode", NULL);
    node->is_owned = true;
    performance->stream = node->base;
    performance->is_async = performance->is_node = performance->has_work = true;
    streams_begin_node(engine, node->base, perform_term(performance, 1));
    EACH(dependency, &dependencies)
        streams_add_dependency(engine, *dependency);
}

void perform_add_node(Performance *performance) {
    Engine *engine = performance->engine;
    Capture graph = streams_end_capture(engine, performance->stream);
    Term handle = api_operand(engine, performance->call, VERB_NODE, 1).value.term;
    graph.stream = NULL;
    handle_set_graph(engine, pointer_region(engine, handle, NULL), &graph);
}

void verb_edges(Performance *performance) {
    Engine *engine = performance->engine;
    Term graph = perform_term(performance, 0), count = perform_term(performance, 3);
    if (!graph)
        return;
    if (!term_is_constant(count) || count->value > MAX_LISTED)
        handle_add_edge(engine, graph, NULL, NULL);
    else
        for (int64_t index = 0; index < count->value; index++)
            handle_add_edge(
                engine, graph,
                operand_element(engine, performance->operands[1], index).argument.value.term,
                operand_element(engine, performance->operands[2], index).argument.value.term);
}

void verb_update_graph(Performance *performance) {
    Engine *engine = performance->engine;
    Term executable = perform_term(performance, 0);
    const Region *region = pointer_region(engine, executable, NULL);
    if (region && !region->is_many)
        handle_instantiate(engine, region, perform_term(performance, 1));
    else if (executable)
        memory_escape(engine, executable);
}

void verb_instantiate(Performance *performance) {
    handle_instantiate(performance->engine,
                       perform_create(performance, "cudaGraphExecDestroy", NULL),
                       perform_term(performance, 1));
}

// A graph may hold allocations, and makes them again at the same addresses each time it runs.
static void revive_graph_memory(Engine *engine) {
    EACH(region, engine->regions)
        if (((*region)->kind == REGION_UNKNOWN || region_is_stream_ordered(*region)) &&
            !term_is(memory_released(engine, *region, NULL), 0))
            memory_forget_release(engine, *region);
}

// An executable runs after its own last launch, as if it were an event. One that is not known may
// hold events that order it with any stream.
static void enqueue_graph(Performance *performance, const Capture *graph, Work work) {
    Engine *engine = performance->engine;
    Term executable = perform_term(performance, 0);
    bool has_events = !graph || graph->has_events;
    if (has_events)
        streams_serialize(engine);
    streams_wait_for_event(engine, work.stream, executable);
    streams_enqueue(engine, work);
    streams_wait_for_event(engine, executable, work.stream);
    if (has_events)
        streams_serialize(engine);
    if (graph && graph->signals_host)
        streams_wait(engine, work.stream);
}

void verb_replay(Performance *performance) {
    Engine *engine = performance->engine;
    const Capture *graph = handle_graph(engine, perform_term(performance, 0));
    Work work = perform_work(performance);
    if (graph) {
        work.accesses = graph->accesses;
        work.access_count = graph->access_count;
    }
    enqueue_graph(performance, graph, work);
    revive_graph_memory(engine);
    for (size_t index = 0; index < work.access_count; index++) {
        const Region *region = work.accesses[index].target.region;
        if (region && work.accesses[index].kind & ACCESS_WRITE)
            memory_forget(engine, region->base, NULL);
    }
}
