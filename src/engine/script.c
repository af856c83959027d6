// Adds to the script of the kernel that is run for a script. In any other run of a kernel, it only
// notes what a script would be needed for.
#include "engine/internal.h"

// The block's own barrier, and the groups of `cp.async`, are known to the search for races too.
static bool needs_script(const Step *step) {
    if (step->queue || step->kind == STEP_ACCESS)
        return step->queue > QUEUE_COPIES || step->barrier;
    return step->kind >= STEP_BLOCK_ARRIVE && step->kind != STEP_CUT && !is_plain_block_step(step);
}

// A mask or a remainder drops DEPENDS_ADDRESS, and a matrix descriptor is made with those.
bool mentions_shared(Term term) {
    if (term->symbol)
        return term->symbol->region && term->symbol->region->space == SPACE_SHARED;
    for (size_t index = 0; (term->depends & DEPENDS_OPAQUE) && index < term->count; index++)
        if (mentions_shared(term->operands[index]))
            return true;
    return false;
}

void engine_step(Engine *engine, Step step) {
    if (!engine->launch || !state_is_live(&engine->state))
        return;
    KernelRun *run = engine->launch->run;
    run->orderings += step.kind >= STEP_COMMIT || step.barrier;
    run->has_exact_sync |= needs_script(&step);
    Script *script = engine->script;
    if (!script)
        return;
    if (step.kind == STEP_BEGIN_RESULT)
        map_put_pointer(engine->arena, &script->results, step.address, step.address);
    script->accesses += step.kind == STEP_ACCESS;
    step.guard =
        term_and(engine->terms, engine->state.guard, step.guard ? step.guard : engine->one);
    step.facts = engine->state.facts;
    const Step *last = script->steps.count ? &script->steps.items[script->steps.count - 1] : NULL;
    bool is_repeat =
        step.kind == STEP_WARP && last && last->kind == STEP_WARP && last->guard == step.guard;
    if (!engine->muted && !is_repeat && step.guard != engine->zero)
        PUSH(engine->arena, &script->steps, step);
}
