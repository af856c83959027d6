// Concrete values for one thread after another.
#include "analysis/threads/walk.h"

enum {
    ITERATION = 6 // its place among the values, after the thread's and the block's indices
};

// If the grid is rounded up, the sample leaves its last block half full.
static Sample *walk_sample(const Engine *engine, const Launch *launch, int step) {
    int64_t ragged = ragged_size(engine, launch, MAX_BLOCK_THREADS);
    if (!ragged)
        return block_sample(engine, launch, step);
    Sample *sample = sample_create(engine, launch);
    sample_bind_block(sample, step);
    for (int axis = 0; axis < 3; axis++)
        sample_bind(sample, launch->grid[axis].term, ragged);
    sample_finish(sample);
    return sample;
}

bool walk_begin(const Engine *engine, const Launch *launch, int step, bool at_last_block,
                Walk *walk) {
    Sample *sample = walk_sample(engine, launch, step);
    *walk = (Walk){.sample = sample, .count = 1};
    bool has_moved = false;
    for (int axis = 0; axis < 3; axis++) {
        Term extent = sample_term(sample, launch->block[axis].term);
        Term blocks = sample_term(sample, launch->grid[axis].term);
        if (!term_is_constant(extent) || extent->value < 1 || extent->value > MAX_BLOCK_THREADS)
            return false;
        walk->extents[axis] = extent->value;
        walk->count *= extent->value;
        if (at_last_block && term_is_constant(blocks) && blocks->value > 1) {
            walk->thread.block[axis] = blocks->value - 1;
            has_moved = true;
        }
        PUSH(engine->arena, &walk->values, (Binding){sample_term(sample, launch->thread[axis]), 0});
    }
    for (int axis = 0; axis < 3; axis++)
        PUSH(engine->arena, &walk->values,
             (Binding){sample_term(sample, launch->block_index[axis]), walk->thread.block[axis]});
    PUSH(engine->arena, &walk->values, (Binding){0});
    return walk->count <= MAX_BLOCK_THREADS && has_moved == at_last_block &&
           walk_decide(walk, sample_term(sample, state_known(engine))) != NEVER;
}

void walk_to(Walk *walk, int64_t rank) {
    for (int axis = 0; axis < 3; axis++) {
        walk->values.items[axis].value = walk->thread.index[axis] = rank % walk->extents[axis];
        rank /= walk->extents[axis];
    }
}

void walk_set_iteration(Walk *walk, Term iteration, int64_t value) {
    walk->values.items[ITERATION] = (Binding){iteration, value};
}

Verdict walk_decide(const Walk *walk, Term guard) {
    Verdict verdict = ALWAYS;
    Parts conjuncts = term_conjuncts(&guard);
    for (size_t index = 0; index < conjuncts.count; index++) {
        Term conjunct = conjuncts.items[index];
        int64_t holds;
        if (!term_value(&walk->values, conjunct, &holds)) {
            if (conjunct->depends & (DEPENDS_THREAD | DEPENDS_BLOCK | DEPENDS_PER_THREAD))
                verdict = MAYBE;
        } else if (!holds) {
            return NEVER;
        }
    }
    return verdict;
}

static void decide_lanes(Walk *walk, Term test, Lanes *lanes) {
    Verdict verdict = MAYBE;
    for (int64_t rank = 0; rank < walk->count; rank++) {
        if (!rank || (test->depends & DEPENDS_THREAD)) {
            walk_to(walk, rank);
            verdict = walk_decide(walk, test);
        }
        lanes[rank / WARP_SIZE].always |= (uint32_t)(verdict == ALWAYS) << rank % WARP_SIZE;
        lanes[rank / WARP_SIZE].never |= (uint32_t)(verdict == NEVER) << rank % WARP_SIZE;
    }
}

// A kernel's guards share most of their tests, and each of those is decided once.
const Lanes *walk_lanes(Walk *walk, Term guard) {
    Arena *arena = walk->sample->engine->arena;
    Lanes *lanes = map_get_pointer(&walk->lanes, guard);
    if (lanes)
        return lanes;
    size_t warps = (size_t)(walk->count + WARP_SIZE - 1) / WARP_SIZE;
    lanes = NEW_ARRAY(arena, Lanes, warps);
    map_put_pointer(arena, &walk->lanes, guard, lanes);
    if (guard->kind != TERM_ALL) {
        decide_lanes(walk, guard, lanes);
        return lanes;
    }
    for (size_t index = 0; index < guard->count; index++) {
        const Lanes *part = walk_lanes(walk, guard->operands[index]);
        for (size_t warp = 0; warp < warps; warp++)
            lanes[warp] = (Lanes){part[warp].always & (index ? lanes[warp].always : UINT32_MAX),
                                  part[warp].never | lanes[warp].never};
    }
    return lanes;
}
