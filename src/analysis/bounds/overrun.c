// Looks for a thread or an iteration whose access lies outside its region, in three steps.
//
// First the unknowns are sorted. The sizes are those of the region's size. The index must rest on
// nothing but sizes and the launch's extents, for otherwise only a contract that we cannot see
// keeps it in bounds. The other unknowns are those of the conditions that limit the index.
//
// Then the solver looks for an example in a small sample, where the other unknowns are 1 and so let
// as little through as they can. Correct code nearly always ends here.
//
// Last the example is weighed. With a proof (proof.h) it is an error. Without one it counts only if
// the fault is still there in a large sample, where the sizes are in the opposite order.
#include "analysis/bounds/overrun.h"

#include "analysis/bounds/crossed.h"
#include "analysis/bounds/proof.h"
#include "analysis/bounds/tickets.h"
#include "analysis/threads/pair.h"

#include <stdlib.h>
#include <sys/param.h>

typedef struct {
    const Engine *engine;
    const Access *access;
    Term offset, bytes, size, known;
    Term limits;    // the conjuncts of `known` that are there to limit the index
    TermList sizes; // the unknowns of `size`
    TermList masks; // masked data in the offset
    Term unmasked;  // the free symbol that stands for the first of those
} BoundsQuestion;

// Code that reduces data to a small range believes that the data fills it. A mask of a byte or more
// only unpacks a field or strips flags, and says nothing about the values that are left.
static bool is_range_mask(const Engine *engine, Term term) {
    return (term->kind == TERM_BIT_AND || term->kind == TERM_REMAINDER) &&
           term_is_constant(term->operands[1]) && (term->depends & DEPENDS_LOADED) &&
           heuristic(engine, "data-fills-its-mask") &&
           (term->range.high < UINT8_MAX || !heuristic(engine, "wide-mask-unpacks"));
}

static Term replace_mask(Term term, void *context) {
    BoundsQuestion *question = context;
    const Engine *engine = question->engine;
    if (!is_range_mask(engine, term))
        return term->kind == TERM_SUM || term->kind == TERM_PRODUCT ? NULL : term;
    PUSH(engine->arena, &question->masks, term);
    int64_t step = term->kind == TERM_BIT_AND ? term->operands[1]->value : 1;
    question->unmasked = term_symbol(engine->terms, (Symbol){.depends = DEPENDS_ITERATION,
                                                             .range = {0, term->range.high},
                                                             .multiple_of = step & -step});
    return question->unmasked;
}

// Makes masked data in the offset a free value. False if it may not be free: a guard looks at the
// same data, or a second mask might.
static bool free_masked_data(BoundsQuestion *question) {
    const Engine *engine = question->engine;
    question->offset = term_rewrite(engine->terms, question->offset, replace_mask, question);
    TermList data = {0};
    EACH(mask, &question->masks)
        opaque_atoms(engine, *mask, &data);
    EACH(atom, &data)
        if (term_contains(question->known, *atom))
            return false;
    return question->masks.count <= 1;
}

// `blockIdx.x*256 + threadIdx.x < n` is not there to limit an index made of threadIdx.x alone. Code
// that has several blocks expects some of them to be full.
static bool ends_the_grid(const BoundsQuestion *question, Term conjunct) {
    const Engine *engine = question->engine;
    return !(question->offset->depends & (DEPENDS_BLOCK | DEPENDS_ITERATION)) &&
           (conjunct->depends & (DEPENDS_BLOCK | DEPENDS_ITERATION)) &&
           (is_work_test(conjunct) || !(conjunct->depends & DEPENDS_OPAQUE)) &&
           heuristic(engine, "some-block-is-full");
}

// An unrolled `for (i = 0; i < 9; i++) if (i < n) a[i]` leaves the test `8 < n` and the index 8. So
// in a kernel any comparison but one for equality may be what limits a constant index.
static bool may_be_unrolled_test(const Engine *engine, Term conjunct) {
    return !(conjunct->depends & DEPENDS_FREE) &&
           (conjunct->kind != TERM_ZERO || (conjunct->depends & DEPENDS_PER_THREAD)) &&
           heuristic(engine, "unrolled-test");
}

static Term find_limits(const BoundsQuestion *question) {
    const Engine *engine = question->engine;
    Term candidates = engine->one;
    Parts conjuncts = term_conjuncts(&question->known);
    for (size_t index = 0; index < conjuncts.count; index++)
        if (!ends_the_grid(question, conjuncts.items[index]))
            candidates = term_and(engine->terms, candidates, conjuncts.items[index]);
    Term limits = limits_on(engine, candidates, question->offset);
    conjuncts = term_conjuncts(&question->access->guard);
    for (size_t index = 0; question->access->launch && index < conjuncts.count; index++)
        if (may_be_unrolled_test(engine, conjuncts.items[index]))
            limits = term_and(engine->terms, limits, conjuncts.items[index]);
    return limits;
}

static bool is_in_extents(const Launch *launch, Term atom) {
    for (int axis = 0; launch && axis < 3; axis++)
        if (term_contains(launch->block[axis].term, atom) ||
            term_contains(launch->grid[axis].term, atom))
            return true;
    return false;
}

static bool multiplies_a_size(const BoundsQuestion *question, Term term, Term atom) {
    Parts summands = term_summands(&term);
    for (size_t index = 0; index < summands.count; index++) {
        Term summand = summands.items[index];
        Parts factors = term_factors(&summand);
        bool has_atom = false, has_size = false;
        for (size_t factor = 0; factor < factors.count; factor++) {
            has_atom |= factors.items[factor] == atom;
            has_size |= list_contains(&question->sizes, factors.items[factor]);
        }
        if (has_atom && has_size && summands.coefficients[index] < 0)
            return true;
    }
    return false;
}

// The `depth` of a test `i < width * depth`, where the region has only `width` elements. Nobody
// multiplies by a number that is always 1.
static bool is_forgotten_factor(const BoundsQuestion *question, Term atom) {
    Parts conjuncts = term_conjuncts(&question->limits);
    for (size_t index = 0; index < conjuncts.count; index++)
        if (is_work_test(conjuncts.items[index]) &&
            multiplies_a_size(
                question,
                without_wraps(question->engine->terms, conjuncts.items[index]->operands[0]), atom))
            return true;
    return false;
}

// The first step. False unless the index and the size rest on the same unknowns, and all threads
// share those of the limits.
static bool sort_unknowns(BoundsQuestion *question) {
    const Engine *engine = question->engine;
    TermList atoms = {0};
    opaque_atoms(engine, question->size, &question->sizes);
    opaque_atoms(engine, question->offset, &atoms);
    EACH(atom, &atoms)
        if (!list_contains(&question->sizes, *atom) &&
            !is_in_extents(question->access->launch, *atom))
            return false;
    question->limits = find_limits(question);
    opaque_atoms(engine, question->limits, &atoms);
    EACH(size, &question->sizes)
        if (!list_contains(&atoms, *size))
            return false;
    EACH(atom, &atoms)
        if ((*atom)->depends & (DEPENDS_FREE | DEPENDS_PER_THREAD))
            return false;
    return true;
}

// Whether the range of some thread, block or iteration grows with a size.
static bool limits_an_index(const BoundsQuestion *question, Term size) {
    Parts conjuncts = term_conjuncts(&question->limits);
    for (size_t index = 0; index < conjuncts.count; index++)
        if ((conjuncts.items[index]->depends & DEPENDS_FREE) &&
            term_contains(conjuncts.items[index], size))
            return true;
    return false;
}

// A large size must outgrow whatever stays fixed, or the fault might only be that it is too small.
static int64_t large_size(const BoundsQuestion *question, size_t index) {
    int64_t count = (int64_t)question->sizes.count;
    if (!limits_an_index(question, question->sizes.items[index]))
        return count == 1 ? HUGE_SIZE : LARGE_SIZE * (4 + count - (int64_t)index);
    int64_t size = count == 1 ? LARGE_SIZE : LARGE_EXTENT + (SMALL_SIZE * (count - (int64_t)index));
    int64_t fixed = llabs(term_constant_part(question->offset) % HUGE_SIZE) +
                    llabs(term_constant_part(question->size) % HUGE_SIZE);
    return fixed > size ? size + roundup(fixed, LARGE_SIZE) : size;
}

// Whether the block is a size that was rounded up to whole warps.
static bool has_rounded_block(const BoundsQuestion *question) {
    const Launch *launch = question->access->launch;
    Term threads = launch->block[0].term;
    if (question->sizes.count != 1 || !term_contains(threads, question->sizes.items[0]))
        return false;
    Binding size = {question->sizes.items[0], SMALL_SIZE - (WARP_SIZE / 2)};
    int64_t rounded;
    return term_value(&(Valuation){.items = &size, .count = 1}, threads, &rounded) &&
           rounded == SMALL_SIZE;
}

// A buffer with an element for each block, of `n / 256`, has none for a small size. Both samples
// then grow until the small one has a few.
static int64_t size_scale(const BoundsQuestion *question) {
    int64_t scale = 1, bytes;
    for (; question->sizes.count == 1 && scale <= LARGE_SIZE; scale *= 2) {
        Binding size = {question->sizes.items[0], SMALL_SIZE * scale};
        if (!term_value(&(Valuation){.items = &size, .count = 1}, question->size, &bytes))
            break;
        if (scale == 1 ? bytes : bytes >= SAMPLE_BLOCKS * question->bytes->value)
            return scale;
    }
    return 1;
}

static Sample *make_sample(const BoundsQuestion *question, bool is_large, bool is_ragged) {
    const Engine *engine = question->engine;
    const Launch *launch = question->access->launch;
    Sample *sample = sample_create(engine, launch);
    TermList others = {0};
    opaque_atoms(engine, question->limits, &others);
    opaque_atoms(engine, question->offset, &others);
    EACH(other, &others)
        if (!is_large && !list_contains(&question->sizes, *other))
            sample_bind(sample, *other, is_forgotten_factor(question, *other) ? 2 : 1);
    if (is_ragged && has_rounded_block(question))
        sample_bind(sample, question->size,
                    (is_large ? MAX_BLOCK_THREADS : SMALL_SIZE) - (WARP_SIZE / 2));
    if (launch)
        sample_bind_block(sample, is_large ? FULL_BLOCK : SMALL_BLOCK);
    for (size_t index = 0; index < question->sizes.count; index++) {
        int64_t size = is_large ? large_size(question, index) : SMALL_SIZE * (int64_t)(index + 1);
        size *= size < HUGE_SIZE ? size_scale(question) : 1;
        sample_bind(sample, question->sizes.items[index],
                    is_ragged ? ragged_size(engine, launch, size) : size);
    }
    EACH(other, &others)
        sample_bind(sample, *other, LARGE_SIZE);
    sample_finish(sample);
    return sample;
}

// One end of the region.
typedef struct {
    Term outside; // the access is beyond it
    Term is_near; // and only just
} RegionEnd;

static bool ask(const BoundsQuestion *question, Sample *sample, Term fault, Valuation *witness) {
    const Engine *engine = question->engine;
    return find_witness(engine, about_access("this access is in bounds", question->access),
                        sample_term(sample, term_and(engine->terms, question->known, fault)),
                        witness);
}

// Those of the sample, and the amount of work that the solver picked to fill a block.
static Valuation sizes_needed(const BoundsQuestion *question, const Sample *sample,
                              const Valuation *witness) {
    const Engine *engine = question->engine;
    Valuation sizes = {0};
    EACH(size, &sample->chosen)
        PUSH(engine->arena, &sizes, *size);
    Term tests = limits_on(engine, question->access->guard, question->offset);
    EACH(size, witness)
        if (size->atom->symbol && !(size->atom->depends & DEPENDS_FREE) &&
            term_contains(tests, size->atom))
            PUSH(engine->arena, &sizes, *size);
    return sizes;
}

// The second step. It prefers the access nearest to the region, which is easiest to check by hand.
static bool find_example(const BoundsQuestion *question, Sample *sample, RegionEnd end,
                         Overrun *overrun) {
    const Engine *engine = question->engine;
    Valuation witness;
    if (!ask(question, sample, term_and(engine->terms, end.outside, end.is_near), &witness) &&
        !ask(question, sample, end.outside, &witness))
        return false;
    Valuation values = sample_values(sample, &witness);
    if (question->unmasked)
        PUSH(engine->arena, &values,
             (Binding){question->masks.items[0], witness_value(&witness, question->unmasked)});
    *overrun = (Overrun){.sizes = sizes_needed(question, sample, &witness),
                         .values = values,
                         .offset = witness_value(&witness, sample_term(sample, question->offset)),
                         .bytes = question->bytes->value,
                         .size = witness_value(&witness, sample_term(sample, question->size))};
    // A size such as `n / ranks` may come to nothing in a sample, which no real run has.
    return overrun->size || !sample->chosen.count;
}

// A dispatch often has cases for values that never come, so a fault behind a test for one value, or
// for certain data, is not sure to happen.
static bool needs_one_case(const BoundsQuestion *question) {
    const Engine *engine = question->engine;
    Parts conjuncts = term_conjuncts(&question->known);
    for (size_t index = 0; index < conjuncts.count; index++) {
        Term conjunct = conjuncts.items[index];
        bool picks_value = conjunct->kind == TERM_ZERO && !(conjunct->depends & DEPENDS_FREE) &&
                           conjunct->operands[0]->kind != TERM_REMAINDER;
        if (picks_value || (conjunct->depends & DEPENDS_PER_BLOCK) ||
            variation_of(conjunct, SCOPE_GRID) != VARIES_VISIBLY)
            return heuristic(engine, "case-may-be-dead");
    }
    return false;
}

// Samples of two unknowns say little about their quotient or their bits.
static bool is_irregular(Term term) {
    if (!(term->depends & DEPENDS_OPAQUE) || term->symbol)
        return false;
    for (size_t index = 0; index < term->count; index++)
        if (is_irregular(term->operands[index]))
            return true;
    if (term->kind == TERM_DIVIDE || term->kind == TERM_SHIFT_RIGHT)
        return term->operands[1]->depends & DEPENDS_OPAQUE;
    return term->kind == TERM_BIT_OR || term->kind == TERM_BIT_XOR || term->kind == TERM_SHIFT_LEFT;
}

// A power of two that the engine lost can be each size of a sample, unless another unknown is tied
// to it.
static bool rests_on_one_power(const BoundsQuestion *question, Term tests) {
    TermList atoms = {0};
    opaque_atoms(question->engine, question->size, &atoms);
    opaque_atoms(question->engine, question->offset, &atoms);
    opaque_atoms(question->engine, tests, &atoms);
    return atoms.count == 1 && !term_is_lost_except(atoms.items[0], SYMBOL_POWER);
}

// The allocation and the index each state how the sizes give the number of elements. If the two
// disagree for small and for large sizes alike, one of them is wrong. A value that the engine lost
// may never be a sample's, unless it is an input that a loop picked, as from a command line.
static bool samples_are_typical(const BoundsQuestion *question) {
    const Engine *engine = question->engine;
    const Launch *launch = question->access->launch;
    Term tests = term_other_conjuncts(engine->terms, question->limits,
                                      launch ? launch->in_range : engine->one);
    bool is_lost = term_is_lost_except(question->size, SYMBOL_TALLY) ||
                   term_is_lost_except(question->offset, SYMBOL_TALLY) ||
                   term_is_lost_except(tests, SYMBOL_TALLY);
    return !is_irregular(question->size) && (!is_lost || rests_on_one_power(question, tests)) &&
           heuristic(engine, "sizes-disagree");
}

static bool overruns_end(const BoundsQuestion *question, RegionEnd end, bool is_ragged,
                         Overrun *overrun) {
    const Engine *engine = question->engine;
    Sample *small = make_sample(question, false, is_ragged);
    if (is_impossible(engine,
                      sample_term(small, term_and(engine->terms, question->known, end.outside))))
        return false;
    Sample *large = make_sample(question, true, is_ragged);
    Valuation witness;
    bool persists = !small->chosen.count || ask(question, large, end.outside, &witness);
    // A large sample that is in bounds rules a proof out, unless the code refuses such sizes.
    if ((!persists && !is_impossible(engine, sample_term(large, question->known))) ||
        !find_example(question, small, end, overrun))
        return false;
    if (!is_ragged &&
        is_proven(engine, question->access->launch, question->known, end.outside, &overrun->values))
        overrun->evidence = needs_one_case(question) ? OVERRUN_BY_CASE : OVERRUN_PROVEN;
    else if (persists && samples_are_typical(question))
        overrun->evidence = is_ragged ? OVERRUN_BY_ROUNDING : OVERRUN_BY_SIZES;
    else
        return false;
    if (question->unmasked)
        overrun->evidence = OVERRUN_BY_MASK;
    return true;
}

// The region's sizes are small in the example, and the dimension that they lack is twice as long.
static bool overruns_by_dimension(BoundsQuestion *question, RegionEnd end, Overrun *overrun) {
    const Engine *engine = question->engine;
    const Launch *launch = question->access->launch;
    if (!launch || question->masks.count || !question->sizes.count || is_irregular(question->size))
        return false;
    Term lacking = unsized_dimension(engine, question->access, question->offset, question->size);
    if (!lacking)
        return false;
    Sample *sample = sample_create(engine, launch);
    int64_t side = term_contains(launch->block[1].term, lacking) ? WARP_SIZE / 2 : SMALL_SIZE;
    sample_bind(sample, question->size, side);
    sample_bind(sample, lacking, 2 * side);
    sample_bind_block(sample, SMALL_BLOCK);
    sample_finish(sample);
    if (!find_example(question, sample, end, overrun))
        return false;
    overrun->evidence = OVERRUN_BY_SIZES;
    return true;
}

// A fixed array that the threads index must hold the largest block that the launch chooses.
static bool overruns_by_block(const BoundsQuestion *question, RegionEnd end, Overrun *overrun) {
    const Launch *launch = question->access->launch;
    if (!launch || !is_chosen_block(question->engine, launch) || question->masks.count ||
        !term_is_constant(question->size) || !(question->offset->depends & DEPENDS_THREAD) ||
        (question->offset->depends & (DEPENDS_OPAQUE | DEPENDS_ITERATION | DEPENDS_BLOCK)) ||
        (limits_on(question->engine, question->access->guard, question->offset)->depends &
         DEPENDS_OPAQUE) ||
        !find_example(question, block_sample(question->engine, launch, FULL_BLOCK), end, overrun))
        return false;
    overrun->evidence = OVERRUN_BY_SIZES;
    return true;
}

static bool search(BoundsQuestion *question, Overrun *overrun) {
    const Engine *engine = question->engine;
    const Launch *launch = question->access->launch;
    Terms *terms = engine->terms;
    if (!free_masked_data(question))
        return false;
    bool shares_unknowns = sort_unknowns(question);
    if (!shares_unknowns && !question->sizes.count)
        return false;
    Term offset = question->offset, next = term_add(terms, offset, question->bytes);
    RegionEnd start = {term_less(terms, offset, engine->zero),
                       term_less_equal(terms, engine->zero, next)};
    RegionEnd end = {term_less(terms, question->size, next),
                     term_less_equal(terms, offset, question->size)};
    if (!shares_unknowns)
        return overruns_by_dimension(question, end, overrun);
    return overruns_end(question, end, false, overrun) ||
           overruns_end(question, start, false, overrun) ||
           (launch && question->sizes.count &&
            (ragged_size(engine, launch, 1) || has_rounded_block(question)) &&
            overruns_end(question, end, true, overrun)) ||
           overruns_by_dimension(question, end, overrun) ||
           overruns_by_block(question, end, overrun);
}

// The same question comes up for each buffer of one size, and in each launch and call.
static const Overrun *recall_or_search(BoundsQuestion *question) {
    static const char key = 0;
    const Engine *engine = question->engine;
    Map *answers = engine_attachment(engine, &key, sizeof *answers);
    Term terms[] = {question->offset, question->bytes, question->size, question->known};
    Overrun *overrun = map_get(answers, terms, sizeof terms);
    if (!overrun) {
        overrun = NEW(engine->arena, Overrun);
        if (!search(question, overrun))
            overrun->bytes = 0;
        map_put(engine->arena, answers, terms, sizeof terms, overrun);
    }
    return overrun->bytes ? overrun : NULL;
}

static const Overrun *overrun_by_ticket(const Engine *engine, const Ticket *ticket) {
    const Overrun *found = find_overrun(engine, &ticket->access);
    if (!found || found->offset < 0)
        return NULL;
    Overrun *overrun = arena_copy(engine->arena, found, sizeof *found);
    overrun->evidence = OVERRUN_BY_CAPACITY;
    PUSH(engine->arena, &overrun->values,
         (Binding){ticket->drawn, witness_value(&found->values, ticket->free)});
    return overrun;
}

const Overrun *find_overrun(const Engine *engine, const Access *access) {
    Terms *terms = engine->terms;
    const Region *region = access->target.region;
    if (access->target.kind != TARGET_REGION || !region->size.term ||
        !term_is_constant(access->bytes.term))
        return NULL;
    Range range = access->target.offset->range;
    int64_t least_size = region->size.term->range.low;
    if (range.low >= 0 && least_size > 0 && range.high <= least_size - access->bytes.term->value)
        return NULL;
    const Ticket *ticket = ticket_freed(engine, access);
    if (ticket)
        return overrun_by_ticket(engine, ticket);
    BoundsQuestion question = {.engine = engine, .access = access, .bytes = access->bytes.term};
    question.known = without_minimums(terms, access_condition(engine, access));
    question.offset = term_simplify(terms, question.known, access->target.offset);
    question.size = without_wraps(terms, term_simplify(terms, question.known, region->size.term));
    if (question.offset->depends & DEPENDS_OPAQUE)
        question.offset = without_wraps(terms, question.offset);
    return recall_or_search(&question);
}
