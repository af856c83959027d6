// A model of mbarriers, under all their names, and of the block's named barriers.
#include "models/device/operations.h"

static Term or_one(const Operation *operation, Term count) {
    return count ? count : operation->engine->one;
}

static void initialize(const Operation *operation) {
    if (operation->count) // a default constructor has none
        add_step(
            operation,
            (Step){.kind = STEP_INIT, .barrier = operation->barrier, .amount = operation->count});
}

static void expect(const Operation *operation) {
    add_step(
        operation,
        (Step){.kind = STEP_EXPECT, .barrier = operation->barrier, .amount = operation->amount});
}

static void arrive(const Operation *operation) {
    if (operation->amount)
        expect(operation);
    add_ordering_step(operation, (Step){.kind = STEP_ARRIVE,
                                        .barrier = operation->barrier,
                                        .amount = or_one(operation, operation->count)});
}

static void drop(const Operation *operation) {
    add_ordering_step(operation, (Step){.kind = STEP_DROP,
                                        .barrier = operation->barrier,
                                        .amount = or_one(operation, operation->count)});
}

// With an amount it waits for that parity, and without one for its own last arrival.
static void wait(const Operation *operation) {
    add_ordering_step(operation,
                      (Step){.kind = operation->amount ? STEP_WAIT_PARITY : STEP_WAIT_TOKEN,
                             .barrier = operation->barrier,
                             .amount = operation->amount});
    operation->call->result = value_of(operation->engine->one);
}

static void arrive_and_wait(const Operation *operation) {
    arrive(operation);
    wait(operation);
}

// A try may be the test of a loop that spins, or a look ahead that a real wait follows. So in a
// script the first fails, and a second for the same phase waits until it succeeds.
static void try_to_wait(const Operation *operation) {
    static const char name = 0;
    Engine *engine = operation->engine;
    if (!engine->script || engine->muted) {
        wait(operation);
        if (!engine->script)
            operation->call->result = (Value){0};
        return;
    }
    Map *failed = run_attachment(engine, engine->launch, &name, sizeof *failed);
    const void *key[] = {operation->barrier, operation->amount};
    bool has_failed = map_get(failed, key, sizeof key) == engine->one;
    map_put(engine->arena, failed, key, sizeof key, has_failed ? engine->zero : engine->one);
    operation->call->result = value_of(engine->zero);
    if (has_failed)
        wait(operation);
}

static void attach(const Operation *operation) {
    add_ordering_step(
        operation,
        (Step){.kind = STEP_ATTACH, .barrier = operation->barrier, .blocks = operation->mask});
}

static void attach_and_arrive(const Operation *operation) {
    attach(operation);
    add_step(operation, (Step){.kind = STEP_ARRIVE,
                               .barrier = operation->barrier,
                               .amount = operation->engine->one,
                               .blocks = operation->mask});
}

static void give_address(const Operation *operation) {
    operation->call->result = value_of(operation->barrier);
}

static void arrive_by_name(const Operation *operation) {
    add_ordering_step(operation, (Step){.kind = STEP_BLOCK_ARRIVE,
                                        .barrier = operation->barrier,
                                        .amount = operation->count});
}

static void synchronize_by_name(const Operation *operation) {
    arrive_by_name(operation);
    add_step(
        operation,
        (Step){.kind = STEP_BLOCK_WAIT, .barrier = operation->barrier, .amount = operation->count});
}

// PTX promises only that it is the same lane each time.
static void elect(const Operation *operation) {
    Engine *engine = operation->engine;
    Term mask = operation->mask;
    add_step(operation, (Step){.kind = STEP_WARP});
    if (term_is_constant(mask) && (uint32_t)mask->value)
        operation->call->result = value_of(
            term_equal(engine->terms, lane_of(engine, engine->launch),
                       term_constant(engine->terms, __builtin_ctz((uint32_t)mask->value))));
}

static void give_lane(const Operation *operation) {
    operation->call->result = value_of(lane_of(operation->engine, operation->engine->launch));
}

#define BARRIER "cuda::*barrier*::"

const OperationRow barrier_rows[] = {
    {"cuda::ptx::mbarrier_init cuda::init __mbarrier_init " BARRIER "barrier", "bc", initialize},
    {"cuda::ptx::mbarrier_expect_tx cuda::device::barrier_expect_tx", "ba", expect},
    {"cuda::ptx::mbarrier_arrive?(_no_complete) __mbarrier_arrive " BARRIER "arrive", "bc", arrive},
    {"cuda::ptx::mbarrier_arrive_expect_tx", "ba", arrive},
    {"cuda::device::barrier_arrive_tx", "bca", arrive},
    {"__mbarrier_arrive_and_drop " BARRIER "arrive_and_drop", "bc", drop},
    {BARRIER "arrive_and_wait", "b", arrive_and_wait},
    {BARRIER "wait", "b", wait},
    {BARRIER "wait_parity", "ba", wait},
    {"@(cuda::ptx::|__)mbarrier_t@(ry|est)_wait_parity " BARRIER "try_wait_parity*", "ba",
     try_to_wait},
    {"@(cuda::ptx::|__)mbarrier_t@(ry|est)_wait " BARRIER "try_wait*", "b", try_to_wait},
    {"cuda::ptx::cp_async_mbarrier_arrive __pipeline_arrive_on", "b", attach},
    {"cuda::pipeline_producer_commit", "-b", attach},
    {"cuda::ptx::cp_async_mbarrier_arrive_noinc", "b", attach_and_arrive},
    {"cuda::ptx::tcgen05_commit*", "bm", attach_and_arrive},
    {"cuda::device::barrier_native_handle", "b", give_address},
    {"__mbarrier_inval cuda::ptx::mbarrier_inval cuda::ptx::fence_mbarrier_init "
     "cuda::ptx::tcgen05_@(ld|st|wait|fence|alloc|dealloc|relinquish)* " BARRIER "~*",
     "", do_nothing},
    {"__barrier_sync?(_count) __nvvm_bar?(rier)_sync?(_cnt)", "bc", synchronize_by_name},
    {"__barrier_arrive", "bc", arrive_by_name},
    {"cuda::ptx::elect_sync", "m", elect},
    {"cuda::ptx::get_sreg_laneid", "", give_lane},
    {0},
};
