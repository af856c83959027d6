// A grid of `(n + 255) / 256` blocks says that there are n elements, and that the last block may
// have threads with none. So the kernel must stop those threads, whatever its buffers hold.
//
// The count is given a value that leaves the last block part full (rounded.h). A test that lets the
// index equal the count is wrong whatever the thread then does with it. Otherwise an access that
// moves by the same distance from each block to the next tells which element a thread stands for.
// If that is past the count, and the thread passes the access's guard, then the guard is missing or
// joined wrongly. Any other test that may stop the last threads is taken to be meant.
#include "analysis/bounds/limits.h"
#include "analysis/bounds/surplus_parts.h"
#include "base/text.h"
#include "models/torch/tensors.h"

// Whether a bound is the count, in the units of the index that is compared with it. The index may
// be that of one of the elements that each thread takes in a row.
static bool is_count(const RoundedAxis *rounded, const Limit *limit) {
    Position position = first_position(rounded, rounded->engine->zero, 0, 0);
    Term index = without_wraps(rounded->engine->terms, limit->index.term);
    int64_t first = position_value(&position, index, 0, 0), end;
    int64_t stride = position_value(&position, index, 1, 0) - first;
    if (!term_value(&rounded->sample->chosen, limit->bound, &end) || stride < 1 ||
        stride > INT32_MAX)
        return false;
    if (first > limit->is_inclusive && first < step_of(index) && stride == rounded->per_block &&
        end == rounded->count)
        return true;
    return (end - first) * rounded->per_block == rounded->count * stride;
}

static bool holds_to_size(const RoundedAxis *rounded, Term term) {
    EACH(size, &rounded->sizes)
        if (!term_contains(term, *size))
            return false;
    return term_contains(term, rounded->block);
}

bool knows_of_surplus(const RoundedAxis *rounded) {
    const Engine *engine = rounded->engine;
    const KernelRun *run = rounded->launch->run;
    bool is_tested = false;
    EACH(test, &run->comparisons)
        is_tested |= holds_to_size(
            rounded, term_subtract(engine->terms, test->operands[0].term, test->operands[1].term));
    EACH(access, &run->accesses) {
        Parts conjuncts = term_conjuncts(&access->guard);
        for (size_t index = 0; !is_tested && index < conjuncts.count; index++)
            is_tested = !(conjuncts.items[index]->depends & DEPENDS_LOADED) &&
                        holds_to_size(rounded, conjuncts.items[index]);
    }
    return is_tested && heuristic(engine, "surplus-threads-are-known");
}

// Whether a condition is `index < bound` for this axis, or for another one.
static const Limit *limit_tested(const RoundedAxis *rounded, Term condition, bool on_this_axis) {
    EACH(limit, kernel_limits(rounded->engine, rounded->launch))
        if ((limit->index.term->depends & DEPENDS_BLOCK) &&
            term_contains(limit->index.term, rounded->block) == on_this_axis &&
            condition == term_less(rounded->engine->terms, limit->index.term, limit->bound))
            return limit;
    return NULL;
}

static const Limit *find_either_test(const RoundedAxis *rounded, Term conjunct) {
    const Limit *own = NULL;
    for (size_t index = 0; conjunct->kind == TERM_ANY && index < conjunct->count; index++) {
        const Limit *limit = limit_tested(rounded, conjunct->operands[index], true);
        if (limit ? own != NULL : !limit_tested(rounded, conjunct->operands[index], false))
            return NULL;
        own = limit ? limit : own;
    }
    return own;
}

// Whether a condition rests on arithmetic with the block and the count that is not followed.
static bool hides_the_count(const RoundedAxis *rounded, Term condition) {
    TermList unknowns = {0};
    opaque_atoms(rounded->engine, condition, &unknowns);
    EACH(unknown, &unknowns)
        if (!((*unknown)->depends & DEPENDS_LOADED) && holds_to_size(rounded, *unknown))
            return true;
    return false;
}

// Whether a condition may be there to stop the last threads. It is not if it also holds far beyond
// them while its unknowns are small, as `i >= first` and `i % width < used` do.
static bool may_end_the_grid(const RoundedAxis *rounded, Term condition) {
    enum {
        SMALL_UNKNOWN = 3,
        TRIALS = 8
    };
    if (!(condition->depends & DEPENDS_OPAQUE) || !term_contains(condition, rounded->block))
        return false;
    if (hides_the_count(rounded, condition))
        return true;
    Position position = first_position(rounded, condition, rounded->axis, SMALL_UNKNOWN);
    position.block->atom = rounded->block;
    position.spacing = 1;
    for (int64_t trial = 0; trial < TRIALS; trial++)
        if (position_value(&position, condition, rounded->last_block + LARGE_SIZE + trial, trial))
            return false;
    return true;
}

// Whether a test holds this axis to the count of another, while the kernel is given this one's and
// compares nothing with it.
static bool has_other_count(const RoundedAxis *rounded, Term condition) {
    const Limit *limit = limit_tested(rounded, condition, true);
    if (!limit || term_is_constant(limit->bound) ||
        !is_known_to_kernel(rounded->launch, rounded->elements))
        return false;
    EACH(test, &rounded->launch->run->comparisons)
        if (term_contains_any(test->operands[0].term, &rounded->sizes) ||
            term_contains_any(test->operands[1].term, &rounded->sizes))
            return false;
    RoundedAxes axes = rounded_axes(rounded->engine, rounded->launch);
    EACH(other, &axes)
        if (other->axis != rounded->axis && other->elements == limit->bound)
            return true;
    return false;
}

// False if some test in the access's guard may stop the threads. `either` is one that only would if
// it were not joined to another axis's by "or".
static bool lacks_test(const RoundedAxis *rounded, const Access *access, const Limit **either) {
    Parts conjuncts = term_conjuncts(&access->guard);
    *either = NULL;
    for (size_t index = 0; index < conjuncts.count; index++) {
        Term conjunct = conjuncts.items[index];
        const Limit *limit = find_either_test(rounded, conjunct);
        if (limit && is_count(rounded, limit))
            *either = limit;
        else if (limit || (conjunct->depends & DEPENDS_PER_BLOCK) ||
                 (may_end_the_grid(rounded, conjunct) && !has_other_count(rounded, conjunct)))
            return false;
    }
    return true;
}

// Moves to the first thread of the last block whose offset stands for an element past the count.
static bool find_thread(const RoundedAxis *rounded, const Access *access, Term offset,
                        Position *position, int64_t threads) {
    int64_t first = position_value(position, offset, 0, 0);
    int64_t stride = position_value(position, offset, 1, 0) - first;
    if (stride < 1 || stride > INT64_MAX / INT32_MAX || stride % rounded->per_block)
        return false;
    int64_t start = position_value(position, offset, rounded->last_block, 0);
    int64_t unit = stride / rounded->per_block, end = first + (rounded->count * unit);
    if (start != first + (rounded->last_block * stride))
        return false;
    for (int64_t thread = 0; thread < threads; thread++) {
        int64_t place = position_value(position, offset, rounded->last_block, thread);
        if (place >= end)
            return place < start + stride && may_pass(rounded, access, position);
    }
    return false;
}

// A tensor that comes from outside has a size of its own, which says nothing unless the grid shares
// it.
static bool is_size_in_sight(const RoundedAxis *rounded, const Region *region) {
    return region->size.term && (region->kind != REGION_UNKNOWN || !region_is_tensor(region) ||
                                 term_is_constant(sample_term(rounded->sample, region->size.term)));
}

// The condition under which an access that a surplus thread makes does harm. A size that is in
// sight decides the matter, and one that is itself rounded, or unrelated, may leave room.
static Term harm_of(const RoundedAxis *rounded, const Access *access) {
    const Engine *engine = rounded->engine;
    const Region *region = access->target.region;
    if (access->target.kind != TARGET_REGION || region->is_per_thread || region->pitch.term ||
        (region->kind != REGION_UNKNOWN && region->kind != REGION_ALLOCATION) ||
        !term_contains(access->target.offset, rounded->block))
        return engine->zero;
    if (!is_size_in_sight(rounded, region))
        return engine->one;
    Term size = sample_term(rounded->sample, region->size.term);
    if (term_is_constant(size)) {
        Term offset = sample_term(rounded->sample, access->target.offset);
        return offset->depends & DEPENDS_OPAQUE ? engine->zero
                                                : term_less_equal(engine->terms, size, offset);
    }
    TermList quotients = {0};
    find_quotients(engine, region->size.term, &quotients);
    return term_constant(engine->terms, !quotients.count &&
                                            !may_be_round(engine, region->size.term) &&
                                            term_contains_any(region->size.term, &rounded->sizes));
}

// Looks for a thread that makes a harmful access, and for which a sampled condition holds.
static bool find_harm(const RoundedAxis *rounded, const Access *access, Term condition,
                      Surplus *found) {
    const Engine *engine = rounded->engine;
    Term known = sample_term(rounded->sample, access_condition(engine, access));
    condition = term_and(engine->terms, condition, harm_of(rounded, access));
    Valuation witness;
    if (!find_witness(engine, about_access("a thread with no element gets here", access),
                      term_and(engine->terms, known, condition), &witness))
        return false;
    found->access = access;
    found->values = sample_values(rounded->sample, &witness);
    return true;
}

// As in `(blockIdx.x + blockIdx.y) % gridDim.x`, where the last block is no further on than the
// first.
static bool wraps_around_grid(const RoundedAxis *rounded, Term term) {
    if (!term_contains(term, rounded->block))
        return false;
    for (int axis = 0; term->kind == TERM_REMAINDER && axis < 3; axis++)
        if (term->operands[1] == rounded->launch->grid[axis].term && axis != rounded->axis &&
            term_contains(term->operands[0], rounded->launch->block_index[axis]))
            return true;
    for (size_t index = 0; index < term->count; index++)
        if (wraps_around_grid(rounded, term->operands[index]))
            return true;
    return false;
}

// The offset in the first block. A grid that is folded into rows only for a large count has one row
// for the sample's.
static Term offset_in_first_block(const RoundedAxis *rounded, Term offset) {
    const Engine *engine = rounded->engine;
    const Launch *launch = rounded->launch;
    for (int axis = 0; axis < 3; axis++) {
        Term extent = without_wraps(engine->terms, launch->grid[axis].term);
        if (axis == rounded->axis ||
            (extent->kind == TERM_CHOICE && term_contains_any(extent, &rounded->sizes) &&
             term_is(sample_term(rounded->sample, extent), 1)))
            offset =
                term_substitute(engine->terms, offset, launch->block_index[axis], engine->zero);
    }
    return offset;
}

bool follows_the_grid(const RoundedAxis *rounded, const Access *access) {
    Term offset = access->target.offset;
    if (access->target.kind != TARGET_REGION || !(offset->depends & DEPENDS_THREAD) ||
        (offset->depends & DEPENDS_PER_BLOCK) || term_is(harm_of(rounded, access), 0) ||
        wraps_around_grid(rounded, offset))
        return false;
    TermList unknowns = {0};
    opaque_atoms(rounded->engine, offset, &unknowns);
    EACH(unknown, &unknowns)
        if ((*unknown)->depends & DEPENDS_FREE)
            return false;
    // Rows as long as the grid have a place for every thread.
    return !rounded->quotient || is_size_in_sight(rounded, access->target.region) ||
           !term_contains(offset_in_first_block(rounded, offset), rounded->quotient);
}

Term split_index(const RoundedAxis *rounded, Term offset) {
    Parts summands = term_summands(&offset);
    for (size_t summand = 0; summand < summands.count; summand++) {
        Parts factors = term_factors(&summands.items[summand]);
        for (size_t index = 0; summands.coefficients[summand] > 0 && index < factors.count;
             index++) {
            Term term = factors.items[index];
            if (term->kind != TERM_DIVIDE || !term_contains(term, rounded->block))
                continue;
            while (term->kind == TERM_DIVIDE)
                term = without_wraps(rounded->engine->terms, term->operands[0]);
            return term;
        }
    }
    return NULL;
}

// `offset` says which element a thread stands for.
static bool has_surplus_thread(const RoundedAxis *rounded, const Access *access, Term offset,
                               Surplus *found) {
    for (int axis = 0; offset && axis < 3; axis++) {
        if (!term_contains(offset, rounded->launch->thread[axis]) ||
            term_is_constant(rounded->launch->thread[axis]))
            continue;
        // Any other unknown in an index is a stride or a start, and a wide one keeps rows apart.
        Position position = first_position(rounded, offset, axis, LARGE_SIZE);
        int64_t threads = witness_value(&position.values, rounded->launch->block[axis].term);
        if (find_thread(rounded, access, offset, &position, threads)) {
            found->access = access;
            found->values = position.values;
            return true;
        }
    }
    return false;
}

bool is_harmful(const RoundedAxis *rounded, const Access *access, Surplus *found) {
    const Engine *engine = rounded->engine;
    return term_is(harm_of(rounded, access), 1)
               ? !is_impossible(engine, sample_term(rounded->sample, access->facts))
               : find_harm(rounded, access, engine->one, found);
}

static bool lets_through(const RoundedAxis *rounded, const Access *access, Surplus *found) {
    Term offset = without_wraps(rounded->engine->terms, access->target.offset);
    return (has_surplus_thread(rounded, access, offset, found) ||
            has_surplus_thread(rounded, access, split_index(rounded, offset), found)) &&
           is_harmful(rounded, access, found);
}

static bool is_told_the_count(const RoundedAxis *rounded) {
    const Launch *launch = rounded->launch;
    for (size_t index = 0; index < launch->count; index++)
        if (launch->arguments[index].term == rounded->elements ||
            (launch->arguments[index].term &&
             term_contains_any(launch->arguments[index].term, &rounded->sizes)))
            return true;
    EACH(parameter, &launch->kernel->parameters)
        if ((*parameter)->by_value)
            return true;
    return false;
}

// A caller cannot know how the grid is rounded, but an object may have padded a buffer of its own.
// That is likely if the kernel is not even told the count.
static bool may_be_padded_by_owner(const RoundedAxis *rounded, const Region *region) {
    const Engine *engine = rounded->engine;
    if (region->kind != REGION_UNKNOWN || !rounded->launch->kernel || is_told_the_count(rounded))
        return false;
    EACH(parameter, &engine->entry->parameters)
        if (region->name && (*parameter)->name && text_equal((*parameter)->name, region->name))
            return false;
    return heuristic(engine, "owner-may-pad");
}

static void find_pitch(const IrNode *node, void *found) {
    const IrType *record = node->kind == IR_FIELD ? node->operands.items[0]->type->element : NULL;
    *(bool *)found |= record && text_equal(record->name, "cudaPitchedPtr") &&
                      text_equal(node->field->name, "pitch");
}

static bool reads_pitch(Value value) {
    bool found = false;
    ir_walk(value.origin->node, find_pitch, &found);
    return found;
}

// The rows of pitched memory have room after their elements. A kernel that means to use it needs no
// argument for their number.
static bool ends_in_padding(const RoundedAxis *rounded, const Access *access) {
    const Launch *launch = rounded->launch;
    Terms *terms = rounded->engine->terms;
    Term step, rest;
    bool is_linear = term_linear_in(terms, without_wraps(terms, access->target.offset),
                                    rounded->block, &step, &rest);
    bool is_pitched = false;
    for (size_t index = 0; index < launch->count; index++) {
        Value argument = launch->arguments[index];
        if (argument.term == rounded->elements)
            return false;
        Term pitch = argument.term ? origin_find(argument, reads_pitch).term : NULL;
        is_pitched |= pitch && term_contains(access->target.offset, pitch) && !rounded->axis &&
                      !(is_linear && term_contains(step, pitch));
    }
    return is_pitched;
}

static bool is_only_read(const KernelRun *run, const Region *region) {
    EACH(access, &run->accesses)
        if (access->target.region == region && access->kind != ACCESS_READ)
            return false;
    return true;
}

bool needs_test(const RoundedAxis *rounded, const Access *access, bool is_known) {
    const Region *region = access->target.region;
    return !may_be_round(rounded->engine, rounded->elements) &&
           (!is_known ||
            (access->kind == ACCESS_READ && is_only_read(rounded->launch->run, region))) &&
           !may_be_padded_by_owner(rounded, region) && !ends_in_padding(rounded, access);
}

static bool find_untested(const RoundedAxis *rounded, Surplus *found) {
    bool is_known = knows_of_surplus(rounded);
    const Limit *either;
    EACH(access, &rounded->launch->run->accesses)
        if (follows_the_grid(rounded, access) && lacks_test(rounded, access, &either) &&
            (either || needs_test(rounded, access, is_known)) &&
            lets_through(rounded, access, found)) {
            found->kind = either ? SURPLUS_EITHER : SURPLUS_UNTESTED;
            found->test = either ? either->location : (Location){0};
            return true;
        }
    return false;
}

// Whether a test that rests on unknowns outside the sample may stop the threads.
static bool has_unknown_test(const RoundedAxis *rounded, const Access *access) {
    Parts conjuncts = term_conjuncts(&access->guard);
    for (size_t index = 0; index < conjuncts.count; index++) {
        Term conjunct = conjuncts.items[index];
        unsigned depends = sample_term(rounded->sample, conjunct)->depends;
        if ((depends & DEPENDS_OPAQUE) && conjunct->kind == TERM_NONPOSITIVE &&
            !term_contains_any(conjunct, &rounded->sizes) &&
            term_contains(conjunct, rounded->launch->thread[rounded->axis]) &&
            term_linear_in(rounded->engine->terms, conjunct->operands[0], rounded->block,
                           &(Term){0}, &(Term){0}) &&
            may_end_the_grid(rounded, conjunct))
            return true;
    }
    return false;
}

// Looks for an access that the test keeps from all threads but the one whose index is the count.
static bool admits_the_count(const RoundedAxis *rounded, const Limit *limit, Surplus *found) {
    const Engine *engine = rounded->engine;
    Terms *terms = engine->terms;
    Term index = sample_term(rounded->sample, limit->index.term);
    Term bound = sample_term(rounded->sample, limit->bound);
    Term at_count = term_equal(terms, index, bound);
    if (is_impossible(engine, at_count))
        return false;
    Term beyond = term_less(terms, limit->bound, limit->index.term);
    EACH(access, &rounded->launch->run->accesses)
        if (!term_is(harm_of(rounded, access), 0) && !has_unknown_test(rounded, access) &&
            is_impossible(engine, term_and(terms, access->guard, beyond)) &&
            find_harm(rounded, access, at_count, found)) {
            found->kind = SURPLUS_INCLUSIVE;
            found->test = limit->location;
            return true;
        }
    return false;
}

// An index that goes in steps equals only some counts, so several samples may be needed.
static bool find_inclusive(RoundedAxis *rounded, Surplus *found) {
    for (bool needs_another = true; needs_another;) {
        needs_another = false;
        EACH(limit, kernel_limits(rounded->engine, rounded->launch)) {
            if (!limit->is_inclusive || !term_contains(limit->index.term, rounded->block) ||
                !is_count(rounded, limit))
                continue;
            if (admits_the_count(rounded, limit, found))
                return true;
            needs_another |= step_of(limit->index.term) > 1;
        }
        needs_another = needs_another && next_part_full_sample(rounded);
    }
    return false;
}

// Whether an offset is `row * (n / b) + block`, where the grid has one block more than that.
// Any further use of `n` may round the rows up, as `+ (n % b > 0)` does.
static bool has_short_rows(const RoundedAxis *rounded, const Access *access) {
    Terms *terms = rounded->engine->terms;
    Term offset = without_wraps(terms, access->target.offset), step, row, rest;
    Term whole = term_divide(terms, rounded->elements, rounded->divisor);
    return whole->kind == TERM_DIVIDE && !term_contains(access->guard, whole) &&
           term_linear_in(terms, offset, rounded->block, &step, &rest) && term_is_constant(step) &&
           term_linear_in(terms, rest, whole, &row, &rest) && (row->depends & DEPENDS_BLOCK) &&
           step->value > 0 && step_of(row) == step->value &&
           !term_contains_any(rest, &rounded->sizes);
}

static bool find_short_rows(const RoundedAxis *rounded, Surplus *found) {
    const Engine *engine = rounded->engine;
    Term is_last = term_equal(engine->terms, sample_term(rounded->sample, rounded->block),
                              term_constant(engine->terms, rounded->last_block));
    EACH(access, &rounded->launch->run->accesses)
        if (access->target.kind == TARGET_REGION && access->target.region->kind == REGION_UNKNOWN &&
            has_short_rows(rounded, access) && find_harm(rounded, access, is_last, found)) {
            found->kind = SURPLUS_SHORT_ROWS;
            found->test = (Location){0};
            return true;
        }
    return false;
}

bool find_surplus(const Engine *engine, const Launch *launch, Surplus *found) {
    RoundedAxes axes = rounded_axes(engine, launch);
    EACH(rounded, &axes)
        if (next_part_full_sample(rounded) &&
            (find_untested(rounded, found) || find_untested_item(rounded, found) ||
             find_short_rows(rounded, found) || find_inclusive(rounded, found))) {
            found->sample = rounded->sample;
            found->count = rounded->count;
            found->per_block = rounded->per_block;
            found->axis = rounded->axis;
            return true;
        }
    return false;
}
