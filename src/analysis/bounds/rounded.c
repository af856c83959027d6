// Reads the count off each quotient in a grid. A grid of constants has only its origin to show it.
#include "analysis/bounds/rounded.h"

bool is_rounded_up(Term dividend, Term divisor) {
    return term_is_constant(divisor) ? 2 * term_constant_part(dividend) >= divisor->value
                                     : term_contains(dividend, divisor);
}

// The count that is rounded up in `(n + b - 1) / b` and `(n - 1) / b + 1`, given what is added to
// the quotient. For `n / b + 1` it is n + 1, which that grid suits exactly. NULL if there is none.
static Term rounded_count(Terms *terms, Term dividend, Term divisor, Term added) {
    dividend = without_wraps(terms, dividend);
    if (term_is(added, 1))
        return term_offset(terms, dividend, 1);
    divisor = without_wraps(terms, divisor);
    Term count = term_subtract(terms, term_offset(terms, dividend, 1), divisor);
    return is_rounded_up(dividend, divisor) && (term_is(added, 0) || !term_is_constant(added)) &&
                   (term_is_constant(divisor) || !term_coefficient(count, divisor))
               ? count
               : NULL;
}

static void add_axis(RoundedAxes *axes, RoundedAxis rounded) {
    const Engine *engine = rounded.engine;
    if (!rounded.elements || (rounded.quotient && term_is_constant(rounded.elements) &&
                              !only_block_is_open(engine, rounded.launch)))
        return;
    opaque_atoms(engine, rounded.elements, &rounded.sizes);
    rounded.ladder =
        (RaggedSizes){engine,       rounded.launch,      DEPENDS_BLOCK_X << rounded.axis,
                      engine->zero, state_known(engine), .in_vectors = true};
    PUSH(engine->arena, axes, rounded);
}

static bool is_in_an_offset(const Launch *launch, Term term) {
    EACH(access, &launch->run->accesses)
        if (access->target.offset && term_contains(access->target.offset, term))
            return true;
    return false;
}

// A grid of `columns * rows` tiles is taken apart by `block % columns` and `block / columns`.
static bool split_block(RoundedAxis *rounded, Term others) {
    Terms *terms = rounded->engine->terms;
    Term inner = term_remainder(terms, rounded->block, rounded->blocks);
    bool is_inner = is_in_an_offset(rounded->launch, inner);
    rounded->block = is_inner ? inner : term_divide(terms, rounded->block, others);
    rounded->spacing = is_inner ? rounded->engine->one : others;
    return is_inner || is_in_an_offset(rounded->launch, rounded->block);
}

Term divisor_of(const Engine *engine, Term quotient) {
    return quotient->kind == TERM_DIVIDE
               ? quotient->operands[1]
               : term_bitwise(engine->terms, TERM_SHIFT_LEFT, engine->one, quotient->operands[1]);
}

static void add_extent(RoundedAxes *axes, RoundedAxis rounded, Term extent);

static void add_quotient(RoundedAxes *axes, RoundedAxis rounded, bool is_alone) {
    const Engine *engine = rounded.engine;
    Terms *terms = engine->terms;
    Term factor, added;
    if (!term_linear_in(terms, rounded.extent, rounded.quotient, &factor, &added))
        return;
    if (!term_is(factor, 1)) {
        if (added != factor && !term_is(added, 0))
            return;
        added = term_constant(terms, added == factor);
        rounded.blocks = term_add(terms, rounded.quotient, added);
        if (!split_block(&rounded, factor))
            return;
    } else if (!is_alone) {
        return;
    }
    rounded.elements = rounded_count(terms, rounded.quotient->operands[0], rounded.divisor, added);
    // Blocks that are dealt out among the grid's rows all lie in the first while they are few.
    if (rounded.elements && !rounded.axis &&
        rounded.divisor == without_wraps(terms, rounded.launch->grid[1].term))
        add_extent(axes, rounded, rounded.elements);
    else
        add_axis(axes, rounded);
}

static void add_extent(RoundedAxes *axes, RoundedAxis rounded, Term extent) {
    const Engine *engine = rounded.engine;
    rounded.blocks = rounded.extent = extent = without_wraps(engine->terms, extent);
    TermList quotients = {0};
    find_quotients(engine, extent, &quotients);
    EACH(quotient, &quotients) {
        Term dividend = (*quotient)->operands[0];
        rounded.quotient = *quotient;
        rounded.divisor = divisor_of(engine, *quotient);
        if (quotients.count == 1 &&
            term_contains(extent, term_remainder(engine->terms, dividend, rounded.divisor))) {
            rounded.elements = without_wraps(engine->terms, dividend); // n / b + (n % b != 0)
            add_axis(axes, rounded);
            return;
        }
        if (extent->kind != TERM_CHOICE)
            add_quotient(axes, rounded, quotients.count == 1);
    }
    for (size_t arm = 1; quotients.count && extent->kind == TERM_CHOICE && arm <= 2; arm++)
        add_extent(axes, rounded, extent->operands[arm]);
}

bool is_known_to_kernel(const Launch *launch, Term number) {
    for (size_t index = 0; index < launch->count; index++)
        if (launch->arguments[index].term == number)
            return true;
    return false;
}

// Any number might be such a quotient, so the count must also be one that the kernel is given.
static void add_constant(RoundedAxes *axes, RoundedAxis rounded, Value extent) {
    Terms *terms = rounded.engine->terms;
    Value division = origin_find(extent, origin_is_division);
    if (!term_is_constant(division.term) || !term_is_constant(division.origin->operands[0].term) ||
        !term_is_constant(division.origin->operands[1].term))
        return;
    rounded.blocks = rounded.extent = extent.term;
    rounded.divisor = division.origin->operands[1].term;
    rounded.elements = rounded_count(terms, division.origin->operands[0].term, rounded.divisor,
                                     term_subtract(terms, extent.term, division.term));
    if (rounded.elements && is_known_to_kernel(rounded.launch, rounded.elements))
        add_axis(axes, rounded);
}

RoundedAxes rounded_axes(const Engine *engine, const Launch *launch) {
    RoundedAxes axes = {0};
    for (int axis = 0; axis < 3; axis++) {
        RoundedAxis rounded = {engine, launch, axis, launch->block_index[axis],
                               .spacing = engine->one};
        if (term_is_constant(rounded.block))
            continue;
        if (term_is_constant(launch->grid[axis].term))
            add_constant(&axes, rounded, launch->grid[axis]);
        else
            add_extent(&axes, rounded, launch->grid[axis].term);
    }
    return axes;
}

// A quarter of the last block is left empty, so that a thread with a vector has none of it.
static bool is_part_full(RoundedAxis *rounded) {
    const Valuation *values = &rounded->sample->chosen;
    rounded->count = witness_value(values, rounded->elements);
    rounded->per_block = witness_value(values, rounded->divisor);
    rounded->last_block = witness_value(values, rounded->blocks) - 1;
    int64_t left = rounded->count - (rounded->last_block * rounded->per_block);
    return left > 0 &&
           (rounded->quotient ? 4 * left <= 3 * rounded->per_block : left < rounded->per_block) &&
           witness_value(values, rounded->extent) ==
               witness_value(values, rounded->launch->grid[rounded->axis].term);
}

bool next_part_full_sample(RoundedAxis *rounded) {
    if (!rounded->quotient) {
        bool is_first = !rounded->sample;
        rounded->sample = block_sample(rounded->engine, rounded->launch, SMALL_BLOCK);
        return is_first && is_part_full(rounded);
    }
    while ((rounded->sample = next_ragged_candidate(&rounded->ladder)))
        if (is_part_full(rounded) && admit_ragged_candidate(&rounded->ladder, rounded->sample))
            return true;
    return false;
}
