// A host function that a stream calls makes a CUDA call itself.
#include "rules/support/host.h"

#include "models/table/api.h"

typedef struct {
    Check *check;
    const Call *call; // that queues the callback
    Map visited;
} CallbackSearch;

static void search_function(CallbackSearch *search, IrFunction *function);

static void visit(const IrNode *node, void *context) {
    CallbackSearch *search = context;
    Check *check = search->check;
    IrFunction *callee = node->kind == IR_CALL ? ir_callee(node) : NULL;
    if (callee && !callee->is_library)
        search_function(search, callee);
    bool is_cuda = callee && is_cuda_work(check->engine, callee);
    if (!is_cuda && node->kind != IR_LAUNCH)
        return;
    Finding *finding =
        is_cuda ? report(check, node->location,
                         "%s is called from a stream's callback, where CUDA calls are not allowed",
                         describe_function(check->engine, callee))
                : report(check, node->location,
                         "a kernel is launched from a stream's callback, where CUDA calls are not "
                         "allowed");
    add_note(check, finding, search->call->site.location, "the callback is queued here");
    add_help(check, finding,
             "queue this on the stream itself, or have the callback wake another thread to do it");
}

static void search_function(CallbackSearch *search, IrFunction *function) {
    const Engine *engine = search->check->engine;
    if (map_get_pointer(&search->visited, function))
        return;
    map_put_pointer(engine->arena, &search->visited, function, function);
    const IrNode *body = ir_body(engine->unit, function);
    if (body)
        ir_walk(body, visit, search);
}

static void on_call(Check *check, const Call *call) {
    Term pointer = api_operand(check->engine, call, VERB_CALLBACK, 0).value.term;
    if (!pointer)
        return;
    Targets targets;
    pointer_targets(check->engine, pointer, &targets);
    CallbackSearch search = {.check = check, .call = call};
    for (size_t index = 0; index < targets.count; index++)
        if (targets.items[index].kind == TARGET_FUNCTION)
            search_function(&search, targets.items[index].function);
}

const Rule rule_cuda_call_in_callback = {.on_call = on_call};
