// Two threads of a block meet in shared memory with no barrier between them.
#include "models/device/primitives.h"
#include "rules/race/race_report.h"
#include "rules/support/fault_report.h"

static const char *help(const Engine *engine, const Race *race) {
    if (race->lack == LACKS_WAIT)
        return "commit the copy and wait for its group first; a barrier does not complete a copy";
    if (race->lack == LACKS_BARRIER_AFTER_WAIT)
        return arena_format(engine->arena,
                            "put %s after the wait, which covers only a thread's own copies",
                            engine->unit->language->block_barrier);
    if (is_block_collective(race->accesses[0]->call))
        return arena_format(engine->arena,
                            "call %s before the storage of a collective is used again",
                            engine->unit->language->block_barrier);
    if (race->is_lost_update)
        return "update it with an atomic operation, or let one thread alone do it";
    if (race->accesses[0] == race->accesses[1])
        return "give each thread an element of its own, or let one thread alone write it";
    return arena_format(
        engine->arena,
        "put %s between the two accesses, where every thread of the block gets to it",
        engine->unit->language->block_barrier);
}

static const char *help_for_fault(const Fault *fault) {
    const Step *first = fault->steps[0];
    if (fault->is_awaited)
        return "put a barrier between the two threads after the wait, which holds only its own";
    if (first->queue)
        return "commit that operation and wait for its group first; a barrier does not complete it";
    return first->barrier ? "wait for the phase of the mbarrier that the copy completes; check the "
                            "parity and the count"
                          : "order the two by a barrier that counts both threads";
}

// A race that a script shows, in an array where the search for races has found none.
static void tell(const Telling *telling) {
    const Engine *engine = telling->check->engine;
    const Fault *fault = telling->fault;
    if (fault->kind != FAULT_RACE)
        return;
    const Races *races = kernel_races(engine, telling->launch);
    EACH(race, races)
        if (race->accesses[0]->target.region == fault->region ||
            (race->lack != LACKS_BARRIER && fault->steps[0]->queue == QUEUE_COPIES))
            return;
    const Step *first = fault->steps[0];
    const char *other =
        first->queue || first->barrier
            ? arena_format(engine->arena, "an asynchronous %s by %s may still be in flight",
                           first->access_kind == ACCESS_READ ? "read" : "copy", telling->threads[0])
            : arena_format(engine->arena, "%s %s it", telling->threads[0], describe_step(first));
    Finding *finding =
        report_fault(telling, arena_format(engine->arena, "%s %s %s while %s", telling->threads[1],
                                           describe_step(fault->steps[1]), telling->place, other));
    add_cause(telling->check, finding, CAUSE(LAYOUT, fault->region));
    note_step(
        telling, finding, first,
        arena_format(engine->arena, "%s %s it here", telling->threads[0], describe_step(first)));
    note_step(telling, finding, fault->wait,
              arena_format(engine->arena, "the last wait of %s is here", telling->threads[1]));
    note_step(telling, finding, fault->phase.init, "the count of that barrier is set here");
    note_step(telling, finding, fault->phase.arrival, "its last arrival is here");
    add_help(telling->check, finding, "%s", help_for_fault(fault));
}

static void on_kernel(Check *check, const Launch *launch) {
    report_races(check, launch, RACE_SHARED, help);
    tell_faults(check, launch, tell);
}

const Rule rule_shared_memory_race = {.on_kernel = on_kernel};
