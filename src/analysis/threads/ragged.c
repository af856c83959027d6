// The unknowns of a grid are of two kinds. Sizes make it grow, and get the values of a ladder, one
// rung after another. The others, such as a first index or a tile's side, make it shrink, and stay
// small. A rung is used if the launch is valid with it and the code's own checks let it through.
#include "analysis/threads/ragged.h"

#include <sys/param.h>

enum {
    SHRINKING_VALUE = 3,
    SIZE_SPACING = 2, // keeps the sizes of one sample odd and different
    VECTOR_MULTIPLE = 4,
    MAX_SELECTOR = 16, // more arguments than a program asks for by their number
};

TermList grid_unknowns(const Engine *engine, const Launch *launch, unsigned axes) {
    TermList unknowns = {0};
    for (int axis = 0; axis < 3; axis++)
        if (axes & (DEPENDS_BLOCK_X << axis))
            opaque_atoms(engine, launch->grid[axis].term, &unknowns);
    return unknowns;
}

void find_quotients(const Engine *engine, Term term, TermList *quotients) {
    if (!(term->depends & DEPENDS_OPAQUE) || term->symbol || list_contains(quotients, term))
        return;
    if (term->kind == TERM_DIVIDE || term->kind == TERM_SHIFT_RIGHT) {
        PUSH(engine->arena, quotients, term);
        return;
    }
    for (size_t index = 0; index < term->count; index++)
        find_quotients(engine, term->operands[index], quotients);
}

static void find_shrinking(const Engine *engine, Term term, bool shrinks, TermList *found) {
    if (!(term->depends & DEPENDS_OPAQUE) || term->kind >= TERM_NONPOSITIVE ||
        (term->kind == TERM_CHOICE && shrinks))
        return;
    if (term->symbol && shrinks)
        PUSH(engine->arena, found, term);
    for (size_t index = 0; !term->symbol && index < term->count; index++) {
        bool turns = term->kind == TERM_SUM ? term->coefficients[index] < 0
                                            : term->kind == TERM_DIVIDE && index == 1;
        find_shrinking(engine, term->operands[index], shrinks != turns, found);
    }
}

// In `argc == 2 ? atoi(argv[1]) : 1024`, only the input can be ragged, so the sample takes that.
static void prefer_inputs(Sample *sample, Term term) {
    if (!(term->depends & DEPENDS_OPAQUE) || term->symbol)
        return;
    TermList selectors = {0};
    if (term->kind == TERM_CHOICE)
        opaque_atoms(sample->engine, term->operands[0], &selectors);
    if (selectors.count == 1 && !term_contains(term->operands[1], selectors.items[0]) &&
        !term_contains(term->operands[2], selectors.items[0])) {
        bool wanted = !term_is_constant(term->operands[1]);
        Binding trial = {selectors.items[0], 0};
        Valuation values = {.items = &trial, .count = 1};
        while (trial.value < MAX_SELECTOR && witness_value(&values, term->operands[0]) != wanted)
            trial.value++;
        sample_bind(sample, trial.atom, trial.value);
    }
    for (size_t index = 0; index < term->count; index++)
        prefer_inputs(sample, term->operands[index]);
}

// A kernel with several barriers most likely halves its block, and so expects a power of two.
bool only_block_is_open(const Engine *engine, const Launch *launch) {
    TermList unknowns = grid_unknowns(engine, launch, DEPENDS_BLOCK);
    EACH(unknown, &unknowns) {
        bool is_side = false;
        for (int axis = 0; axis < 3; axis++)
            is_side |= term_contains(launch->block[axis].term, *unknown);
        if (!is_side || may_be_round(engine, *unknown))
            return false;
    }
    Sample *sample = sample_create(engine, launch);
    for (int axis = 0; axis < 3; axis++)
        prefer_inputs(sample, launch->block[axis].term);
    return sample->chosen.count && launch->run->barriers.count <= 1;
}

// A side of the block that the code has checked to be short would refuse the usual sample.
static void bind_checked_sides(Sample *sample, Term known) {
    for (int axis = 0; axis < 3; axis++) {
        Term side = without_wraps(sample->engine->terms, sample->launch->block[axis].term);
        int64_t most = term_range_given(sample->engine->terms, known, side).high;
        if (side->symbol && most <= WARP_SIZE)
            sample_bind(sample, side, most);
    }
}

static Sample *bind_sizes(const RaggedSizes *sizes, int64_t rung, int64_t multiple) {
    const Engine *engine = sizes->engine;
    Sample *sample = sample_create(engine, sizes->launch);
    TermList shrinking = {0};
    for (int axis = 0; axis < 3; axis++)
        if (sizes->axes & (DEPENDS_BLOCK_X << axis))
            find_shrinking(engine, sizes->launch->grid[axis].term, false, &shrinking);
    TermList unknowns = grid_unknowns(engine, sizes->launch, sizes->axes);
    for (int axis = 0; axis < 3; axis++)
        if (sizes->axes & (DEPENDS_BLOCK_X << axis))
            prefer_inputs(sample, sizes->launch->grid[axis].term);
    size_t selectors = sample->chosen.count;
    EACH(unknown, &unknowns)
        if (!list_contains(&shrinking, *unknown))
            sample_bind(sample, *unknown,
                        MAX(multiple, required_multiple(sizes->known, *unknown)) *
                            (rung + (SIZE_SPACING * (int64_t)(sample->chosen.count - selectors))));
    if (sample->chosen.count == selectors && only_block_is_open(engine, sizes->launch))
        for (int axis = 0; axis < 3; axis++)
            sample_bind(sample, sizes->launch->block[axis].term,
                        sizes->axes & (DEPENDS_BLOCK_X << axis) ? 2 * (rung + 1) * multiple : 1);
    bind_checked_sides(sample, sizes->known);
    sample_bind_block(sample, SMALL_BLOCK);
    EACH(unknown, &unknowns)
        sample_bind(sample, *unknown, SHRINKING_VALUE);
    sample_bind(sample, sizes->also, SHRINKING_VALUE);
    return sample;
}

static bool is_usable(const RaggedSizes *sizes, const Sample *sample) {
    int64_t threads = 1, blocks = 1;
    for (int axis = 0; axis < 3; axis++) {
        int64_t side = witness_value(&sample->chosen, sizes->launch->block[axis].term);
        int64_t extent = sizes->axes & (DEPENDS_BLOCK_X << axis)
                             ? witness_value(&sample->chosen, sizes->launch->grid[axis].term)
                             : 1;
        if (side < 1 || side > MAX_BLOCK_THREADS || extent < 1 ||
            extent > (axis ? MAX_BLOCKS_IN_Y : HUGE_SIZE))
            return false;
        threads *= side;
        blocks *= extent;
    }
    return threads <= MAX_BLOCK_THREADS && blocks > 2 && blocks < HUGE_SIZE;
}

Sample *next_ragged_candidate(RaggedSizes *sizes) {
    static const int64_t rungs[] = {5, 11, 41, 101, 301, 1001, 5001, 20001, 100001};
    static const int64_t multiples[] = {1, VECTOR_MULTIPLE, WARP_SIZE};
    const size_t rung_count = sizeof rungs / sizeof *rungs;
    const size_t multiple_count = sizeof multiples / sizeof *multiples;
    if (!sizes->attempt) {
        TermList unknowns = grid_unknowns(sizes->engine, sizes->launch, sizes->axes);
        sizes->known = term_and(sizes->engine->terms, sizes->known,
                                forgotten_checks(sizes->engine, &unknowns));
    }
    while (sizes->attempt < rung_count * multiple_count) {
        size_t attempt = sizes->attempt++;
        int64_t multiple = multiples[((attempt / rung_count) + sizes->in_vectors) % multiple_count];
        Sample *sample = bind_sizes(sizes, rungs[attempt % rung_count], multiple);
        if (is_usable(sizes, sample))
            return sample;
    }
    return NULL;
}

bool admit_ragged_candidate(const RaggedSizes *sizes, Sample *sample) {
    int64_t holds;
    if (term_value(&sample->chosen, sizes->known, &holds) && !holds)
        return false;
    sample_finish(sample);
    return !is_impossible(sizes->engine, sample_term(sample, sizes->known));
}

Sample *next_ragged_sample(RaggedSizes *sizes) {
    Sample *sample = next_ragged_candidate(sizes);
    while (sample && !admit_ragged_candidate(sizes, sample))
        sample = next_ragged_candidate(sizes);
    return sample;
}
