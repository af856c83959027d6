// Code that caps its grid expects sizes beyond the cap. The cap is found by trying sizes, so it may
// be written in any way, and may come from the device.
#include "analysis/bounds/capped.h"

#include "analysis/bounds/reach.h"
#include "analysis/threads/ragged.h"

enum {
    USUAL_CAP = 128, // for an unknown that only the grid has, such as the number of multiprocessors
    LEAST_EXTENTS = 4, // a grid with fewer values is picked from a list, and does not grow
};

typedef struct {
    const Engine *engine;
    const Launch *launch;
    const Limit *limit;
    Term extent, size;
    TermList unknowns; // of the extent
} Cap;

// An unfinished sample that gives the size a value, and keeps the bound's others out of the way.
static Sample *with_size(const Cap *cap, int64_t size) {
    Sample *sample = sample_create(cap->engine, cap->launch);
    sample_bind(sample, cap->size, size);
    sample_bind_block(sample, LARGE_BLOCK);
    sample_bind(sample, cap->limit->bound, 1);
    sample_bind(sample, cap->extent, USUAL_CAP);
    return sample;
}

static int64_t extent_at(const Cap *cap, int64_t size) {
    return witness_value(&with_size(cap, size)->chosen, cap->extent);
}

static bool grows_and_stops(const Cap *cap) {
    int64_t most = extent_at(cap, HUGE_SIZE), last = 0, extents = 0;
    if (most <= 1 || most != extent_at(cap, HUGE_SIZE / 2))
        return false;
    for (int64_t size = 1; last < most && size < HUGE_SIZE; size *= 2) {
        int64_t extent = extent_at(cap, size);
        extents += extent > last;
        last = extent;
    }
    return extents >= LEAST_EXTENTS;
}

// False if the code's own checks refuse the size, or if the threads cover it.
static bool falls_short_at(const Cap *cap, int64_t size, Shortfall *found) {
    const Engine *engine = cap->engine;
    found->sample = with_size(cap, size);
    sample_finish(found->sample);
    found->wanted = witness_value(&found->sample->chosen, cap->limit->bound);
    found->reached = reach_of_blocks(found->sample, cap->limit);
    Term known = known_of(engine, &cap->unknowns);
    return found->reached < found->wanted &&
           !is_impossible(engine, sample_term(found->sample, known));
}

bool stops_growing(const Engine *engine, const Limit *limit, Shortfall *found) {
    Cap cap = {engine, found->launch, limit, .extent = engine->one};
    for (int axis = 0; axis < 3; axis++)
        if ((limit->index.term->depends & DEPENDS_BLOCK) == (unsigned)DEPENDS_BLOCK_X << axis)
            cap.extent = without_wraps(engine->terms, cap.launch->grid[axis].term);
    if (cap.extent->kind != TERM_CHOICE || (limit->index.term->depends & DEPENDS_ITERATION) ||
        may_be_round(engine, cap.extent))
        return false;
    opaque_atoms(engine, cap.extent, &cap.unknowns);
    EACH(unknown, &cap.unknowns)
        if (!cap.size && term_contains(limit->bound, *unknown))
            cap.size = *unknown;
    found->is_capped = cap.size && grows_and_stops(&cap) &&
                       falls_short_at(&cap, HUGE_SIZE, found) &&
                       falls_short_at(&cap, 2 * found->reached, found);
    return found->is_capped;
}
