// A kernel's test of its index says that some threads fail it, so no grid is needed to show them.
#include "analysis/bounds/belief.h"

#include "analysis/threads/sample.h"

enum {
    ODD_COUNT = 101 // fills no block or tile, and fewer blocks than a sample has
};

// A test of the index of a thread in its grid, against a count that is nothing else's.
static bool is_count_test(const Engine *engine, const Launch *launch, const Limit *test) {
    Term index = test->index.term;
    if (!(index->depends & DEPENDS_THREAD) || !(index->depends & DEPENDS_BLOCK) ||
        (index->depends & DEPENDS_PER_BLOCK) || term_is_constant(test->bound) ||
        term_is_lost(test->bound) || term_is_lost(index))
        return false;
    EACH(other, kernel_limits(engine, launch))
        if (other->index.term == index &&
            (other->bound != test->bound || other->is_inclusive != test->is_inclusive))
            return false;
    return true;
}

// What an offset into a caller's buffer has besides one element for each index; or NULL.
static Term offset_beside(const Engine *engine, const Access *access, const Limit *test) {
    Terms *terms = engine->terms;
    const Region *region = access->target.region;
    if (access->target.kind != TARGET_REGION || region->kind != REGION_UNKNOWN ||
        region_is_inferred(region) || !term_is_constant(access->bytes.term) ||
        (access->target.offset->depends & DEPENDS_PER_BLOCK))
        return NULL;
    Term own = term_scale(terms, test->index.term, access->bytes.term->value);
    return without_wraps(terms, term_subtract(terms, access->target.offset, own));
}

// Whether the guard says nothing of the index's threads, apart from `expected`.
static bool has_no_other_test(const Access *access, const Limit *test, Term expected) {
    Parts conjuncts = term_conjuncts(&access->guard);
    for (size_t index = 0; index < conjuncts.count; index++) {
        unsigned depends = conjuncts.items[index]->depends;
        if (conjuncts.items[index] != expected &&
            ((depends & DEPENDS_PER_BLOCK) ||
             (depends & test->index.term->depends & DEPENDS_THREAD)))
            return false;
    }
    return true;
}

static bool reaches_count(const Engine *engine, const Access *access, const Limit *test) {
    Terms *terms = engine->terms;
    Sample *sample = sample_create(engine, access->launch);
    sample_bind_block(sample, SMALL_BLOCK);
    sample_bind(sample, test->bound, test->bound->symbol ? ODD_COUNT : 5);
    sample_bind(sample, test->index.term, 1);
    sample_finish(sample);
    Term known = term_and(terms, access_condition(engine, access), state_known(engine));
    Term fault = term_and(terms, known, term_equal(terms, test->index.term, test->bound));
    Valuation witness;
    return find_witness(engine, about_access("a thread with no element gets here", access),
                        sample_term(sample, fault), &witness);
}

// Whether the threads that fail a test leave nothing in a caller's memory, and the others do.
static bool stops_all_results(const Engine *engine, const Launch *launch, const Limit *test,
                              const Region *input) {
    Terms *terms = engine->terms;
    Term fails = term_less_equal(terms, test->bound, test->index.term);
    bool has_result = false;
    EACH(access, &launch->run->accesses) {
        const Region *region = access->target.region;
        if (access->kind == ACCESS_READ ||
            (region && (region->space == SPACE_LOCAL || region->space == SPACE_SHARED)))
            continue;
        if (region == input || !is_impossible(engine, term_and(terms, access->guard, fails)))
            return false;
        has_result = true;
    }
    return has_result;
}

bool find_read_before_test(const Engine *engine, const Launch *launch, BrokenTest *found) {
    if (launch->run->barriers.count) // a tile in shared memory has a border that others read
        return false;
    EACH(access, &launch->run->accesses) {
        if (access->kind != ACCESS_READ || !access->target.region ||
            !(access->target.offset->depends & DEPENDS_BLOCK))
            continue;
        EACH(test, kernel_limits(engine, launch)) {
            if (test->is_inclusive || !has_no_other_test(access, test, NULL) ||
                !term_is(offset_beside(engine, access, test), 0) ||
                !is_count_test(engine, launch, test))
                continue;
            if (!stops_all_results(engine, launch, test, access->target.region) ||
                !reaches_count(engine, access, test))
                break;
            *found = (BrokenTest){access, test};
            return true;
        }
    }
    return false;
}

static bool has_rows_of(const Engine *engine, Term offset, const Limit *test) {
    Term row, rest;
    return offset && test->bound->symbol &&
           term_linear_in(engine->terms, offset, test->bound, &row, &rest) &&
           (row->depends & DEPENDS_FREE) && term_is(rest, 0);
}

bool find_column_past_row(const Engine *engine, const Launch *launch, BrokenTest *found) {
    EACH(test, kernel_limits(engine, launch)) {
        if (!test->is_inclusive || !is_count_test(engine, launch, test))
            continue;
        Term passes = term_less_equal(engine->terms, test->index.term, test->bound);
        EACH(access, &launch->run->accesses)
            if (has_rows_of(engine, offset_beside(engine, access, test), test) &&
                term_decide(engine->terms, access->guard, passes) == ALWAYS &&
                has_no_other_test(access, test, passes) && reaches_count(engine, access, test)) {
                *found = (BrokenTest){access, test};
                return true;
            }
    }
    return false;
}
