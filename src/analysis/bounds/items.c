// A thread may take several of its block's elements. The first access to a buffer shows where those
// begin, and each later one is measured from there.
#include "analysis/bounds/surplus_parts.h"

// An offset in the first thread of the first block, and its distance from one block to the next.
typedef struct {
    int64_t first, stride;
} Course;

// An offset that is clamped, or otherwise not in step with the block, has no stride.
static Course course_of(const RoundedAxis *rounded, const Access *access) {
    Term offset = without_wraps(rounded->engine->terms, access->target.offset);
    if (!term_linear_in(rounded->engine->terms, offset, rounded->block, &(Term){0}, &(Term){0}))
        return (Course){0};
    Position position = first_position(rounded, offset, rounded->axis, LARGE_SIZE);
    int64_t first = position_value(&position, offset, 0, 0);
    return (Course){first, position_value(&position, offset, 1, 0) - first};
}

// Whether a sampled test is of an index that goes by single elements within a block. Code that
// tests only the first of a group of neighbours expects whole groups.
static bool tests_single_elements(Term test) {
    if (test->kind != TERM_NONPOSITIVE)
        return term_is_constant(test);
    bool has_unit_step = !(test->depends & DEPENDS_THREAD);
    Parts summands = term_summands(test->operands);
    for (size_t index = 0; index < summands.count; index++) {
        Term part = summands.items[index];
        if (part->kind != TERM_SYMBOL || (part->depends & (DEPENDS_OPAQUE | DEPENDS_ITERATION)))
            return false;
        has_unit_step |= summands.coefficients[index] == 1;
    }
    return has_unit_step;
}

// Whether all that a guard asks of the block is such a test, and holds at a position.
static bool surely_passes(const RoundedAxis *rounded, const Access *access,
                          const Position *position) {
    Parts tests = term_conjuncts(&access->guard);
    for (size_t index = 0; index < tests.count; index++) {
        Term test = tests.items[index];
        if ((test->depends & DEPENDS_PER_BLOCK) ||
            (term_contains(test, rounded->block) &&
             !tests_single_elements(sample_term(rounded->sample, test))))
            return false;
    }
    return may_pass(rounded, access, position);
}

// Whether a thread takes an element past the count as one of several that its block has, as in
// `row + 1` or `i + 256`. The block's elements begin at `start`. A halo would reach past them.
static bool takes_later_element(const RoundedAxis *rounded, const Access *access, Course start,
                                Surplus *found) {
    const Engine *engine = rounded->engine;
    Term offset = without_wraps(engine->terms, access->target.offset);
    Position position = first_position(rounded, offset, rounded->axis, LARGE_SIZE);
    int64_t threads = witness_value(&position.values, rounded->launch->block[rounded->axis].term);
    int64_t end = start.first + (rounded->count * (start.stride / rounded->per_block));
    if (position_value(&position, offset, 0, threads - 1) >= start.first + start.stride)
        return false;
    for (int64_t thread = 0; thread < threads; thread++) {
        if (position_value(&position, offset, rounded->last_block, thread) < end)
            continue;
        found->access = access;
        found->values = position.values;
        return surely_passes(rounded, access, &position) && is_harmful(rounded, access, found);
    }
    return false;
}

bool find_untested_item(const RoundedAxis *rounded, Surplus *found) {
    const Engine *engine = rounded->engine;
    bool is_known = knows_of_surplus(rounded);
    Map starts = {0};
    EACH(access, &rounded->launch->run->accesses) {
        if (!follows_the_grid(rounded, access) || split_index(rounded, access->target.offset))
            continue;
        Course own = course_of(rounded, access);
        const Course *start = map_get_pointer(&starts, access->target.region);
        if (!start)
            map_put_pointer(engine->arena, &starts, access->target.region,
                            arena_copy(engine->arena, &own, sizeof own));
        else if (own.stride == start->stride && own.stride > 0 &&
                 own.stride <= INT64_MAX / INT32_MAX && own.stride % rounded->per_block == 0 &&
                 own.first > start->first && needs_test(rounded, access, is_known) &&
                 takes_later_element(rounded, access, *start, found)) {
            found->kind = SURPLUS_LATER_ITEM;
            found->test = (Location){0};
            return true;
        }
    }
    return false;
}
