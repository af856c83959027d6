// `sum[index[i]] += x` loses updates if two threads load the same index, and is right if the list
// is a selection or a permutation. The values are not known, so the update is reported only where
// the code itself suggests that they repeat.
#include "analysis/races/scatter.h"

#include <stdlib.h>

// The one factor in an offset that is loaded data and differs between threads.
typedef struct {
    Term term;      // or NULL
    int64_t stride; // the bytes from one index to the next; 0 if they are opaque
} LoadedIndex;

// `source` is DEPENDS_LOADED, or DEPENDS_OPAQUE to take an index from floating point too.
static LoadedIndex hidden_index(const Engine *engine, Scope scope, Term offset, unsigned source) {
    LoadedIndex found = {0};
    offset = without_wraps(engine->terms, offset);
    Parts summands = term_summands(&offset);
    for (size_t summand = 0; summand < summands.count; summand++) {
        Parts factors = term_factors(&summands.items[summand]);
        for (size_t index = 0; index < factors.count; index++) {
            Term factor = factors.items[index];
            if (variation_of(factor, scope) == VARIES_VISIBLY)
                continue;
            if (!(factor->depends & source) || (found.term && found.term != factor))
                return (LoadedIndex){0};
            found = (LoadedIndex){factor, factors.count == 1 ? summands.coefficients[summand] : 0};
        }
    }
    return found;
}

static LoadedIndex loaded_index(const Engine *engine, Scope scope, Term offset) {
    return hidden_index(engine, scope, offset, DEPENDS_LOADED);
}

static void replace_index(const Engine *engine, Conflict *conflict, int side, Term index,
                          Term value) {
    Term offset = without_wraps(engine->terms, conflict->offsets[side]);
    conflict->offsets[side] = term_substitute(engine->terms, offset, index, value);
    conflict->is_certain = false;
}

bool assume_small_index(const Engine *engine, Conflict *conflict, int side) {
    const Use *use = conflict->uses[side];
    Scope scope = is_common_lookup(use) ? SCOPE_GRID : scatter_scope(use->access);
    bool is_into_fill = side && is_fill(conflict->uses[0]) && is_plain(use->access, ACCESS_WRITE) &&
                        !(conflict->offsets[side]->depends & DEPENDS_PER_BLOCK);
    Term index = hidden_index(engine, scope, conflict->offsets[side],
                              is_into_fill ? DEPENDS_OPAQUE : DEPENDS_LOADED)
                     .term;
    if (!index)
        return false;
    Term small =
        term_symbol(engine->terms, (Symbol){.depends = DEPENDS_ITERATION, .range = {0, 1}});
    replace_index(engine, conflict, side, index, small);
    conflict->assumed[side] = term_equal(engine->terms, index, small);
    return true;
}

// Adds the outermost loads in a term.
static void add_loads(const Engine *engine, Term term, TermList *loads) {
    if (region_loaded(term))
        PUSH(engine->arena, loads, term);
    for (size_t index = 0; !region_loaded(term) && index < term->count; index++)
        add_loads(engine, term->operands[index], loads);
}

// Where in its list an index is loaded from, or NULL if it has no single source.
static Term entry_of(const Engine *engine, Term index) {
    TermList loads = {0};
    add_loads(engine, index, &loads);
    Term entry = NULL;
    EACH(load, &loads) {
        if (is_uniform(*load, SCOPE_GRID))
            continue;
        if (entry && entry != (*load)->operands[1])
            return NULL;
        entry = (*load)->operands[1];
    }
    return entry ? without_wraps(engine->terms, entry) : NULL;
}

// Whether an index comes from a division or from floating point, which map many values to one.
static bool is_bin(Term term) {
    if (!(term->depends & DEPENDS_LOADED) || term->kind == TERM_APPLY)
        return (term->depends & DEPENDS_LOADED) && !region_loaded(term) &&
               !is_uniform(term, SCOPE_GRID);
    if (term->kind == TERM_DIVIDE || term->kind == TERM_REMAINDER || term->kind == TERM_SHIFT_RIGHT)
        return !is_uniform(term->operands[0], SCOPE_GRID);
    for (size_t index = term->kind == TERM_CHOICE; index < term->count; index++)
        if (is_bin(term->operands[index]))
            return true;
    return false;
}

static double count_in(Range range, int64_t step) {
    return (((double)range.high - (double)range.low) / (double)step) + 1;
}

// Whether the list has more entries than the index can have values. One of opaque length is taken
// to fill more than a block.
static bool outnumbers_cells(const Engine *engine, const Use *use, LoadedIndex index, Term entry) {
    Term size = use->access->target.region->size.term;
    double cells = count_in(term_range_given(engine->terms, use->known, index.term), 1);
    if (term_is_constant(size) && index.stride > 0 &&
        (double)size->value < cells * (double)index.stride)
        cells = (double)size->value / (double)index.stride;
    if (!entry || ((entry->depends | use->access->guard->depends) & DEPENDS_LOADED) ||
        (entry->depends & (DEPENDS_OPAQUE | DEPENDS_LOOSE)))
        return cells <= MAX_BLOCK_THREADS;
    Term moving = term_offset(engine->terms, entry, -term_constant_part(entry));
    return cells < count_in(term_range_given(engine->terms, use->known, moving),
                            term_is(moving, 0) ? 1 : term_multiple_of(moving));
}

// Whether the entry lies in a stretch between two offsets of one table, as in compressed rows.
static bool is_in_row(const Engine *engine, Term entry, Term guard) {
    TermList starts = {0}, bounds = {0};
    add_loads(engine, entry, &starts);
    add_loads(engine, guard, &bounds);
    EACH(start, &starts)
        EACH(bound, &bounds)
            if (*bound != *start && region_loaded(*bound) == region_loaded(*start) &&
                !is_uniform(*start, SCOPE_GRID))
                return true;
    return false;
}

// Whether a thread goes on to the next entry of the list, in a loop or in unrolled code.
static bool takes_next_entry(const Engine *engine, const Access *access, Term entry) {
    Parts summands = term_summands(&entry);
    for (size_t index = 0; index < summands.count; index++)
        if (summands.items[index]->kind == TERM_SYMBOL &&
            (summands.items[index]->depends & DEPENDS_ITERATION) &&
            llabs(summands.coefficients[index]) == term_multiple_of(entry) && summands.count > 1)
            return true;
    EACH(other, &access->launch->run->accesses) {
        if (other->target.region != access->target.region || !(other->kind & ACCESS_WRITE))
            continue;
        Term index = loaded_index(engine, scatter_scope(other), other->target.offset).term;
        Term next = index ? entry_of(engine, index) : NULL;
        Term distance = next ? term_subtract(engine->terms, next, entry) : NULL;
        if (term_is_constant(distance) && distance->value > 0 &&
            distance->value <= (int64_t)sizeof(int64_t))
            return true;
    }
    return false;
}

static Map *atomic_scatters(const Engine *engine) {
    static const char key = 0;
    return engine_attachment(engine, &key, sizeof(Map));
}

void note_atomic_scatters(const Engine *engine, const KernelRun *run) {
    EACH(access, &run->accesses)
        if (access->is_atomic && access->target.region &&
            loaded_index(engine, scatter_scope(access), access->target.offset).term)
            map_put_pointer(engine->arena, atomic_scatters(engine), access->target.region, access);
}

// Why two threads are likely to load the same index, or NULL.
static const char *evidence_of_repeats(const Engine *engine, const Use *use, LoadedIndex index) {
    const Access *access = use->access;
    Term entry = entry_of(engine, index.term);
    if (outnumbers_cells(engine, use, index, entry))
        return "there are more indices than elements";
    if (is_bin(index.term))
        return "the index is a bin that is computed from data";
    if (map_get_pointer(atomic_scatters(engine), access->target.region))
        return "other such updates of it are atomic";
    if (entry &&
        (is_in_row(engine, entry, access->guard) || takes_next_entry(engine, access, entry)))
        return "the indices are lists of neighbours, which can overlap";
    // Most lists that are updated through name each element once: rows, particles, a permutation.
    return heuristic(engine, "unique-indices") ? NULL : "nothing shows that the indices differ";
}

// Whether a free variable moves the offset just as the index does, as in `row_start[i] + k`.
static bool starts_range(Term offset, LoadedIndex index) {
    Parts summands = term_summands(&offset);
    for (size_t part = 0; part < summands.count; part++)
        if (summands.items[part] != index.term && summands.coefficients[part] == index.stride &&
            (summands.items[part]->depends & DEPENDS_FREE))
            return true;
    return false;
}

// Whether a guard tests the index for equality with something else of the thread's own.
static bool compares_index(Term test, Term index) {
    if (test->kind == TERM_ZERO || test->kind == TERM_NONZERO) {
        Parts sides = term_summands(&test->operands[0]);
        size_t own = 0;
        for (size_t side = 0; side < sides.count; side++)
            own += !is_uniform(sides.items[side], SCOPE_GRID);
        return own > 1 && term_contains(test, index);
    }
    for (size_t part = 0; test->kind >= TERM_ALL && part < test->count; part++)
        if (compares_index(test->operands[part], index))
            return true;
    return false;
}

// The cell of a grid that a point falls into has a bin for each coordinate.
static bool assume_equal_bins(const Engine *engine, Conflict *conflict) {
    const Use *use = conflict->uses[1];
    Term offset = without_wraps(engine->terms, use->offset);
    Parts summands = term_summands(&offset);
    for (size_t summand = 0; summand < summands.count; summand++) {
        Parts factors = term_factors(&summands.items[summand]);
        for (size_t index = 0; index < factors.count; index++) {
            Term factor = factors.items[index];
            if (variation_of(factor, scatter_scope(use->access)) == VARIES_VISIBLY)
                continue;
            if (!is_bin(factor) || compares_index(use->access->guard, factor))
                return false;
            conflict->scattered = factor;
            for (int side = 0; side < 2; side++)
                replace_index(engine, conflict, side, factor, engine->one);
        }
    }
    conflict->evidence = "the index is made of bins that are computed from data";
    return conflict->scattered;
}

bool assume_equal_indices(const Engine *engine, Conflict *conflict) {
    const Use *use = conflict->uses[1];
    LoadedIndex index = loaded_index(engine, scatter_scope(use->access), use->offset);
    if (!index.term)
        return assume_equal_bins(engine, conflict);
    // A loaded offset that a thread counts on from is the start of a range of its own.
    if (starts_range(without_wraps(engine->terms, use->offset), index) &&
        heuristic(engine, "own-range"))
        return false;
    // `keys[i] != keys[i - 1]` and `owner[key] == i` each pick one thread for a key.
    if (compares_index(use->access->guard, index.term) && heuristic(engine, "one-thread-per-key"))
        return false;
    // Lanes that update volatile memory can read it back to see who won, and try again.
    if (use->access->is_volatile && heuristic(engine, "volatile-retry"))
        return false;
    conflict->evidence = evidence_of_repeats(engine, use, index);
    conflict->scattered = index.term;
    for (int side = 0; side < 2; side++)
        replace_index(engine, conflict, side, index.term, engine->one);
    return conflict->evidence;
}
