// A position is moved by writing to its last two bindings.
#include "analysis/bounds/position.h"

Position first_position(const RoundedAxis *rounded, Term term, int thread_axis, int64_t other) {
    const Engine *engine = rounded->engine;
    Valuation values = {0};
    EACH(size, &rounded->sample->chosen)
        PUSH(engine->arena, &values, *size);
    TermList unknowns = {0};
    opaque_atoms(engine, term, &unknowns);
    EACH(unknown, &unknowns)
        PUSH(engine->arena, &values, (Binding){*unknown, other});
    PUSH(engine->arena, &values, (Binding){rounded->launch->block_index[rounded->axis], 0});
    PUSH(engine->arena, &values, (Binding){rounded->launch->thread[thread_axis], 0});
    return (Position){values, &values.items[values.count - 2], &values.items[values.count - 1],
                      witness_value(&values, rounded->spacing)};
}

int64_t position_value(Position *position, Term term, int64_t block, int64_t thread) {
    position->block->value = block * position->spacing;
    position->thread->value = thread;
    return witness_value(&position->values, term);
}

bool may_pass(const RoundedAxis *rounded, const Access *access, const Position *position) {
    Term known = access_condition(rounded->engine, access);
    Valuation values = {0};
    EACH(size, &rounded->sample->chosen)
        PUSH(rounded->engine->arena, &values, *size);
    TermList indices = {0};
    free_symbols(rounded->engine, known, &indices);
    EACH(index, &indices)
        PUSH(rounded->engine->arena, &values,
             (Binding){*index, witness_value(&position->values, *index)});
    int64_t holds;
    return !term_value(&values, known, &holds) || holds;
}
