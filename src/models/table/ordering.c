// The verbs that say where work is queued, and who waits for it.
#include "models/table/perform.h"

#include "base/text.h"
#include "engine/model.h"
#include "models/streams/handles.h"

enum {
    NOT_READY = 600, // cudaErrorNotReady
};

// The operand is a stream, or a library's handle that has one.
void verb_on(Performance *performance) {
    Engine *engine = performance->engine;
    Term term = perform_term(performance, 0);
    const Region *region = term ? pointer_region(engine, term, NULL) : NULL;
    bool is_stream =
        !region || handle_is_stream(region) || type_is_stream(performance->operands[0].type);
    performance->handle = is_stream ? NULL : term;
    performance->stream = is_stream ? term : handle_stream(engine, term);
    performance->is_async = true;
}

static void wait(Performance *performance, Term handle) {
    perform_flush(performance);
    streams_wait(performance->engine, handle);
}

// With no operand, for everything.
void verb_wait(Performance *performance) {
    wait(performance, perform_term(performance, 0));
}

void verb_wait_current(Performance *performance) {
    perform_flush(performance);
    streams_wait_for_device(performance->engine);
}

void verb_wait_to_free(Performance *performance) {
    const Region *region = pointer_region(performance->engine, perform_term(performance, 0), NULL);
    if (!region || !region_is_stream_ordered(region))
        wait(performance, NULL);
}

// Looks for anything but changing the function's own variables and printing.
static void find_signal(const IrNode *node, void *context) {
    bool *is_found = context;
    if (node->kind == IR_CALL) {
        const IrFunction *callee = ir_callee(node);
        *is_found |= !callee || !callee->is_library ||
                     !text_among(callee->name, "printf fprintf puts fputs putchar fflush");
    } else if (node->kind == IR_STORE || node->kind == IR_UPDATE || node->kind == IR_COPY) {
        const IrNode *target = node->operands.items[1];
        *is_found |= target->kind != IR_VARIABLE || target->variable->space != SPACE_STACK;
    }
    *is_found |= node->kind == IR_OPAQUE || node->kind == IR_ZERO;
}

static bool may_signal(Engine *engine, Term callback) {
    IrFunction *function = callback && callback->symbol ? callback->symbol->function : NULL;
    const IrNode *body = function ? ir_body(engine->unit, function) : NULL;
    bool is_found = !body;
    ir_walk(body, find_signal, &is_found);
    return is_found;
}

void verb_callback(Performance *performance) {
    Engine *engine = performance->engine;
    if (perform_term(performance, 1))
        memory_expose(engine, perform_term(performance, 1));
    // A callback that changes anything may tell the host that the stream has got there, by means
    // that are not followed.
    if (!may_signal(engine, perform_term(performance, 0)) ||
        !heuristic(engine, "callback-signals-host"))
        return;
    Capture *capture = streams_edit_capture(engine, performance->stream);
    if (capture)
        capture->signals_host = true;
    wait(performance, performance->stream);
}

void verb_query(Performance *performance) {
    Engine *engine = performance->engine;
    // Code that polls goes on only once the work has ended, so a query counts as a wait.
    if (heuristic(engine, "query-is-polled"))
        wait(performance, perform_term(performance, 0));
    performance->call->result = value_of(term_unknown(engine, (Range){0, NOT_READY}, "status"));
}

// An external event is a node of the graph, and orders it with other work each time that it runs.
static bool becomes_node(Performance *performance) {
    Term is_external = perform_term(performance, 1);
    Capture *capture = is_external && !term_is(is_external, 0)
                           ? streams_edit_capture(performance->engine, performance->stream)
                           : NULL;
    if (capture)
        capture->has_events = capture->is_uncertain = true;
    return capture && term_is_constant(is_external);
}

void verb_record(Performance *performance) {
    if (!becomes_node(performance))
        streams_record(performance->engine, perform_work(performance),
                       perform_term(performance, 0));
}

void verb_after(Performance *performance) {
    if (!becomes_node(performance))
        streams_wait_for_event(performance->engine, performance->stream,
                               perform_term(performance, 0));
}

// An allocation does not concern the work of other devices.
void verb_serialize(Performance *performance) {
    Engine *engine = performance->engine;
    const IrFunction *function = performance->call->function;
    if (api_has(engine, function, VERB_ALLOCATE) ||
        api_has(engine, function, VERB_ALLOCATE_PITCHED))
        streams_serialize_device(engine);
    else
        streams_serialize(engine);
}

void verb_group(Performance *performance) {
    if (performance->effect->verb == VERB_BEGIN_GROUP)
        streams_begin_group(performance->engine);
    else if (performance->effect->verb == VERB_END_GROUP)
        streams_end_group(performance->engine);
    else
        performance->enqueue = streams_enqueue_grouped;
}

// A message of unknown size may have a derived type, which need not touch even its first byte.
void verb_post(Performance *performance) {
    Term bytes = perform_term(performance, 1);
    if (!perform_term(performance, 0) || !bytes || term_is(bytes, 0))
        return;
    performance->enqueue = streams_post_message;
    perform_queue(performance, perform_argument(performance, 0), value_of(bytes),
                  performance->effect->verb == VERB_POST_WRITE ? ACCESS_WRITE : ACCESS_READ,
                  SIDE_DEVICE);
}

// A function that waits must not be skipped as plain host code.
void verb_complete(Performance *performance) {
    effect_notable(performance->engine);
    streams_complete_messages(performance->engine);
}
