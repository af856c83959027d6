// A CUB collective runs in a block of another shape than its class is specialised for.
#include "analysis/threads/sample.h"
#include "models/device/primitives.h"
#include "rules/support/witness.h"

#include <inttypes.h>

// Spare threads may be kept away from the call, and spare rows may each have a collective.
static bool is_mismatch(const Engine *engine, const int64_t shape[3], const int64_t block[3]) {
    bool all_call = !(engine->state.guard->depends & (DEPENDS_THREAD | DEPENDS_PER_THREAD));
    if (shape[0] * shape[1] * shape[2] > block[0] * block[1] * block[2])
        return true;
    return all_call && shape[0] != block[0];
}

static bool check_block(Check *check, const Call *call, const int64_t shape[3], Sample *sample) {
    const Launch *launch = sample->launch;
    int64_t block[3];
    for (int axis = 0; axis < 3; axis++)
        block[axis] = witness_value(&sample->chosen, launch->block[axis].term);
    if (!is_mismatch(check->engine, shape, block) ||
        (sample->chosen.count &&
         is_impossible(check->engine, sample_term(sample, term_and(check->engine->terms,
                                                                   check->engine->state.guard,
                                                                   check->engine->state.facts)))))
        return false;
    Finding *finding =
        report(check, call->site.location,
               "%s is specialised for blocks of %" PRId64 "x%" PRId64 "x%" PRId64
               " threads, and runs in blocks of %" PRId64 "x%" PRId64 "x%" PRId64 "%s",
               call->function->owner->name, shape[0], shape[1], shape[2], block[0], block[1],
               block[2], describe_sizes(check->engine, launch, &sample->chosen, (Value){0}));
    if (sample->chosen.count)
        finding->severity = SEVERITY_WARNING;
    note_callers(check, finding, call->site);
    add_help(check, finding, "make BLOCK_DIM_X, BLOCK_DIM_Y and BLOCK_DIM_Z those of the launch");
    return true;
}

// A reduction that is told how many threads hold a value leaves the others out.
static bool is_given_count(const Call *call) {
    const IrVariables *parameters = &call->function->parameters;
    return parameters->count > 1 &&
           parameters->items[parameters->count - 1]->type->kind == TYPE_INTEGER;
}

static void on_call(Check *check, const Call *call) {
    const Engine *engine = check->engine;
    const Launch *launch = engine->launch;
    int64_t shape[3];
    if (!launch || !is_block_collective(call) || !collective_shape(call, shape))
        return;
    if (block_sample_count(launch) == 1) {
        check_block(check, call, shape, sample_create(engine, launch));
        return;
    }
    const int steps[] = {SMALL_BLOCK, FULL_BLOCK};
    for (size_t index = 0;
         index < COUNT_OF(steps) && is_chosen_block(engine, launch) && !is_given_count(call);
         index++) {
        Sample *sample = sample_create(engine, launch);
        sample_bind_block(sample, steps[index]);
        if (check_block(check, call, shape, sample))
            return;
    }
}

const Rule rule_cub_block_shape_mismatch = {.on_call = on_call};
