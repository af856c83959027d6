// Calls into other files of the program. Their host code runs on a budget of its own and records no
// gaps, so the unit's own code is checked as far as it would be alone, and the cost of a file does
// not grow with the program. Device code is part of its kernel, wherever it is written.
#include "engine/execute/executor.h"

// What is left of a file's steps, within what one run may have and what it always gets.
static int64_t share_of(int64_t left, int64_t most) {
    return left > most ? most : left < FEWEST_LINKED_STEPS ? FEWEST_LINKED_STEPS : left;
}

static int64_t allowance(const Engine *engine) {
    int64_t spent = engine->world->linked_steps;
    if (engine->entry->is_main)
        return MAIN_LINKED_STEPS - spent;
    int64_t by_others = engine->world->analysis->linked_steps - spent;
    return share_of(ALL_LINKED_STEPS - by_others, LINKED_STEPS) - spent;
}

int64_t rehearsal_allowance(const Analysis *analysis, const IrFunction *function) {
    return function->foreign
               ? share_of(ALL_LINKED_REHEARSAL_STEPS - analysis->linked_rehearsal_steps,
                          LINKED_REHEARSAL_STEPS)
               : REHEARSAL_STEPS;
}

// How often the calls that lead to a function go into another file.
static int crossings(const Engine *engine, const IrFunction *function) {
    int count = 1;
    const Job *inner = function->foreign;
    for (const Frame *frame = engine->run->frame; frame; frame = frame->caller) {
        const Job *file = frame->function ? frame->function->foreign : NULL;
        count += file && file != inner;
        inner = file ? file : inner;
    }
    return count;
}

bool may_follow_abroad(const Engine *engine, const IrFunction *function) {
    if (engine->world->analysis->rehearses)
        return true;
    if (!engine->world->is_abroad)
        return allowance(engine) > 0;
    return engine->run->steps_left > 0 &&
           crossings(engine, function) <=
               (engine->entry->is_main ? MAIN_LINKED_DEPTH : LINKED_DEPTH);
}

Excursion excursion_begin(Engine *engine, const IrFunction *function) {
    World *world = engine->world;
    const Job *file = function->foreign;
    if (file && !map_get_pointer(&world->entered_files, file)) {
        map_put_pointer(engine->arena, &world->entered_files, file, file);
        PUSH(engine->unit->arena, engine->other_files, file->path);
    }
    if (!file || engine->launch || world->is_abroad || world->analysis->rehearses)
        return (Excursion){0};
    Excursion excursion = {true, engine->run->steps_left, world->kernel_steps_left,
                           allowance(engine)};
    world->is_abroad = true;
    engine->run->steps_left = world->kernel_steps_left = excursion.allowance;
    return excursion;
}

void excursion_end(Engine *engine, Excursion excursion) {
    if (!excursion.is_open)
        return;
    World *world = engine->world;
    int64_t spent = (2 * excursion.allowance) - engine->run->steps_left - world->kernel_steps_left;
    world->linked_steps += spent;
    world->analysis->linked_steps += engine->entry->is_main ? 0 : spent;
    world->is_abroad = false;
    engine->run->steps_left = excursion.steps_left;
    world->kernel_steps_left = excursion.kernel_steps_left;
}
