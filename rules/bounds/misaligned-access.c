// Device code reads or writes a type at an address that is not a multiple of its alignment.
#include "analysis/bounds/proof.h"
#include "rules/support/rule.h"
#include "rules/support/witness.h"

#include <inttypes.h>

// A member of a packed record is read in pieces.
static int64_t needed_alignment(const Access *access) {
    int64_t alignment = access->type->alignment;
    for (const IrNode *node = access->node;
         node && (node->kind == IR_FIELD || node->kind == IR_INDEX);
         node = node->operands.items[0]) {
        const IrType *whole = node->operands.items[0]->type->element;
        if (node->kind == IR_FIELD && whole && whole->alignment < alignment)
            alignment = whole->alignment;
    }
    return alignment;
}

// The summands of an offset that may be no multiple of the alignment.
static Term unaligned_part(Terms *terms, Term offset, int64_t alignment) {
    Term rest = term_constant(terms, term_constant_part(offset) % alignment);
    Parts summands = term_summands(&offset);
    for (size_t index = 0; index < summands.count; index++) {
        Term summand = term_scale(terms, summands.items[index], summands.coefficients[index]);
        if (term_multiple_of(summand) % alignment)
            rest = term_add(terms, rest, summand);
    }
    return rest;
}

// Whether the unknowns in some limits only say how much work there is. Code with a thread for each
// item expects more than one, while any other test may be what keeps the address aligned.
static bool only_work_is_unknown(const Engine *engine, Term limits) {
    Parts conjuncts = term_conjuncts(&limits);
    for (size_t index = 0; index < conjuncts.count; index++)
        if ((conjuncts.items[index]->depends & DEPENDS_OPAQUE) &&
            !is_work_test(conjuncts.items[index]))
            return false;
    return heuristic(engine, "more-than-one-item");
}

// A kernel that takes the rest of a row element by element, from `n / 4 * 4` on, expects rows that
// are no whole number of vectors. This returns such a length, if `rest` has no other unknown.
static Term ragged_length(const Engine *engine, const Access *access, Term rest) {
    TermList unknowns = {0};
    opaque_atoms(engine, rest, &unknowns);
    if (unknowns.count != 1 || may_be_round(engine, rest) || term_is_lost(rest) ||
        (unknowns.items[0]->depends & (DEPENDS_FREE | DEPENDS_PER_BLOCK)))
        return NULL;
    Terms *terms = engine->terms;
    Term length = unknowns.items[0];
    EACH(other, &access->launch->run->accesses) {
        if (other->target.region != access->target.region || !other->type ||
            other->type->size <= 0 || other->type->size >= access->type->size)
            continue;
        Term width = term_constant(terms, access->type->size / other->type->size);
        if (term_contains(other->target.offset, term_divide(terms, length, width)) ||
            term_contains(other->target.offset, term_remainder(terms, length, width)))
            return length;
    }
    return NULL;
}

static void on_access(Check *check, const Access *access) {
    const Engine *engine = check->engine;
    Terms *terms = engine->terms;
    const Region *region = access->target.region;
    if (!access->launch || !access->type || !region || region->space == SPACE_LOCAL)
        return;
    int64_t alignment = needed_alignment(access);
    if (alignment <= 1 || term_multiple_of(access->target.offset) % alignment == 0 ||
        has_reported_from(check, CAUSE(LAYOUT, region), access->site.location))
        return;
    Term known = access_condition(engine, access);
    Term offset = term_simplify(terms, known, access->target.offset);
    Term rest = unaligned_part(terms, offset, alignment);
    Term fault = term_truth(terms, term_remainder(terms, rest, term_constant(terms, alignment)));
    Term length = rest->depends & DEPENDS_OPAQUE ? ragged_length(engine, access, rest) : NULL;
    Term example =
        length ? term_equal(terms, length, term_constant(terms, SMALL_SIZE + 1)) : engine->one;
    Valuation witness,
        sizes = {.items = &(Binding){length, SMALL_SIZE + 1}, .count = length != NULL};
    if (((rest->depends & DEPENDS_OPAQUE) && !length) || term_contains(known, region->base) ||
        !find_witness(engine, about_access("this access is aligned", access),
                      term_and(terms, term_and(terms, known, example), fault), &witness))
        return;
    int64_t byte = witness_value(&witness, offset);
    if (length && byte % alignment == 0)
        return;
    bool is_sure = !length && is_proven(engine, access->launch, known, fault, &witness);
    if (!is_sure && !length && !only_work_is_unknown(engine, limits_on(engine, known, fault)))
        return;
    // An unseen caller could make up for an odd offset, but buffers nearly always start aligned.
    if (region->kind == REGION_UNKNOWN && !heuristic(engine, "given-buffer-is-aligned"))
        return;

    const char *when = describe_sizes(engine, access->launch, &sizes, (Value){0});
    Finding *finding = report_from(
        check, CAUSE(LAYOUT, region), access->site.location,
        "%s %s a '%s' at byte %" PRId64 " of %s, which is not a multiple of %" PRId64 "%s%s",
        describe_culprit(engine, access, &witness), describe_access(access->kind),
        access->type->spelling, byte, describe_region(engine, region), alignment, *when ? "," : "",
        when);
    if (!is_sure || region->kind == REGION_UNKNOWN)
        finding->severity = SEVERITY_WARNING;
    add_cause(check, finding, CAUSE(LAYOUT, region, check->info));
    explain(check, finding, CAUSE(LAYOUT, region, check->info));
    note_region(check, finding, region);
    note_callers(check, finding, access->site);
    add_help(check, finding,
             "pad rows and parts to multiples of %" PRId64 " bytes, or use a narrower type there",
             alignment);
}

const Rule rule_misaligned_access = {.on_access = on_access};
