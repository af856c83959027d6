// Work on a tensor goes to the default stream, while PyTorch queues its own on the current one.
#include "rules/support/host.h"
#include "rules/support/tensors.h"

#include "base/text.h"

typedef struct {
    Term waited; // where the host has waited for the device, or for the current stream
} Waits;

static void on_return(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    Waits *waits = check->state;
    if (!engine->launch && call->function->is_library &&
        (text_ends_with(call->function->name, "ynchronize")))
        waits->waited = term_or(engine->terms, waits->waited ? waits->waited : engine->zero,
                                engine->state.guard);
}

// A program with a `main` knows what the current stream is, as does code that sets it. Code that
// waits first has ordered the two streams by hand.
static void on_work(Check *check, const Work *work) {
    const Engine *engine = check->engine;
    Term waited = ((const Waits *)check->state)->waited;
    const Storage *storage = term_is(work->stream, 0) ? storage_used_by(engine, work, NULL) : NULL;
    if (!storage || engine->entry->is_main || torch_has_chosen(engine, CHOSEN_STREAM) ||
        (waited && state_decide(engine, waited) == ALWAYS))
        return;
    Cause cause = CAUSE(ORDER, engine->entry);
    Finding *finding =
        report_from(check, cause, work->site.location,
                    "%s uses %s on the default stream, and not on PyTorch's current stream",
                    describe_work(engine, work), describe_tensor(engine, storage->region->name));
    explain(check, finding, cause);
    note_callers(check, finding, work->site);
    add_help(check, finding, "queue it on at::cuda::getCurrentCUDAStream()");
}

const Rule rule_ignored_current_stream = {
    .state_size = sizeof(Waits), .on_return = on_return, .on_work = on_work};
