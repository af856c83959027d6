// Two threads meet in global memory with nothing to order them.
#include "rules/race/race_report.h"

static const char *help(const Engine *engine, const Race *race) {
    const Access *first = race->accesses[0];
    const Access *second = race->accesses[1];
    if (race->lack == LACKS_BARRIER_BEFORE_SIGNAL)
        return arena_format(engine->arena, "put %s between the fence and the signal",
                            engine->unit->language->block_barrier);
    if (race->lack == LACKS_FENCE_BEFORE_SIGNAL)
        return arena_format(engine->arena, "put %s between the write and the signal",
                            by_language(engine, "__threadfence()", "threadfence()"));
    if (race->is_lost_update)
        return "update it with an atomic operation, or give each thread an element of its own";
    if (first == second)
        return "give each thread an element of its own, or let one thread alone write it";
    if (first->is_atomic || second->is_atomic)
        return "move the plain access to the host or to a kernel of its own";
    if (first->phases[SCOPE_BLOCK] != second->phases[SCOPE_BLOCK])
        return arena_format(engine->arena,
                            "%s does not order different blocks; split the kernel in two there",
                            engine->unit->language->block_barrier);
    return "write the results to a second buffer, or split the kernel between the two accesses";
}

static void on_kernel(Check *check, const Launch *launch) {
    report_races(check, launch, RACE_GLOBAL, help);
}

const Rule rule_global_memory_race = {.on_kernel = on_kernel};
