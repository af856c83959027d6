// An unknown in a size that the index lacks is usually a promise: a capacity, which the caller
// keeps the index's bound below. It is none if the kernel uses the two as the sides of one matrix,
// or if they are the sides of its block.
#include "analysis/bounds/crossed.h"

#include "analysis/bounds/proof.h"

// The unknowns that say how far the indices in a term go at an access.
static TermList bounds_of(const Engine *engine, const Access *access, Term term) {
    TermList atoms = {0};
    opaque_atoms(engine, term, &atoms);
    opaque_atoms(engine, limits_on(engine, access_condition(engine, access), term), &atoms);
    return atoms;
}

// Whether some offset is `row * width + column`, for a row below `height` and a column below
// `width`. A width that bounds no column is a pitch, which may well be the larger of the two.
static bool has_matrix(const Engine *engine, const Launch *launch, Term height, Term width) {
    EACH(access, &launch->run->accesses) {
        Term row, rest;
        if (access->target.kind != TARGET_REGION ||
            !term_linear_in(engine->terms, without_wraps(engine->terms, access->target.offset),
                            width, &row, &rest) ||
            !(row->depends & DEPENDS_FREE) || (row->depends & DEPENDS_PER_BLOCK))
            continue;
        TermList rows = bounds_of(engine, access, row), columns = bounds_of(engine, access, rest);
        if (list_contains(&rows, height) && !list_contains(&rows, width) &&
            list_contains(&columns, width) && !list_contains(&columns, height))
            return true;
    }
    return false;
}

// A buffer that is indexed by its own size too serves both dimensions, so they are believed alike.
static bool is_indexed_by(const Engine *engine, const Access *access, Term size) {
    EACH(other, &access->launch->run->accesses) {
        if (other->target.region != access->target.region)
            continue;
        TermList bounds = bounds_of(engine, other, other->target.offset);
        if (list_contains(&bounds, size))
            return true;
    }
    return false;
}

static bool is_checked_against(const Engine *engine, Term atom, const TermList *sizes) {
    Term known = known_of(engine, sizes);
    Parts checks = term_conjuncts(&known);
    for (size_t index = 0; index < checks.count; index++)
        if (term_contains(checks.items[index], atom) &&
            term_contains_any(checks.items[index], sizes))
            return true;
    return false;
}

// Shared memory with a row for the block's width, under an index that goes down its height too.
static bool is_forgotten_side(const Access *access, Term offset, Term size, Term atom) {
    const Launch *launch = access->launch;
    return access->target.region == launch->dynamic_shared && launch->block[1].term == atom &&
           term_contains(offset, launch->thread[1]) && launch->block[0].term->symbol &&
           term_contains(size, launch->block[0].term);
}

// The one item that another list lacks, or NULL. `count` is how many it lacks.
static Term only_extra(const TermList *list, const TermList *other, size_t *count) {
    Term extra = NULL;
    *count = 0;
    EACH(item, list)
        if (!list_contains(other, *item)) {
            extra = *item;
            ++*count;
        }
    return *count == 1 ? extra : NULL;
}

Term unsized_dimension(const Engine *engine, const Access *access, Term offset, Term size) {
    const Launch *launch = access->launch;
    const Region *region = access->target.region;
    if (launch->is_assumed ||
        (region != launch->dynamic_shared && region->kind == REGION_UNKNOWN) ||
        !(offset->depends & DEPENDS_FREE) || (offset->depends & DEPENDS_PER_BLOCK) ||
        term_is_lost(size))
        return NULL;
    TermList sizes = {0}, bounds = bounds_of(engine, access, offset);
    opaque_atoms(engine, size, &sizes);
    size_t lacking_count, unused_count;
    Term lacking = only_extra(&bounds, &sizes, &lacking_count);
    Term unused = only_extra(&sizes, &bounds, &unused_count);
    if (!lacking || term_is_lost(lacking) || (lacking->depends & DEPENDS_PER_BLOCK) ||
        is_checked_against(engine, lacking, &sizes))
        return NULL;
    if (!unused_count)
        return is_forgotten_side(access, offset, size, lacking) ? lacking : NULL;
    return unused &&
                   (has_matrix(engine, launch, unused, lacking) ||
                    has_matrix(engine, launch, lacking, unused)) &&
                   !is_indexed_by(engine, access, unused)
               ? lacking
               : NULL;
}
