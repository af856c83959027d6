// Gives each term of a script its value in every thread. Shared arrays get addresses such as they
// have on the GPU, so that alignment, swizzles and matrix descriptors need no model.
#include "analysis/play/play.h"

#include <sys/param.h>

enum {
    INDICES = 6, // the valuation begins with those of the thread and of the block
    ARRAY_ALIGNMENT = 1024,
    OTHER_MEMORY_BITS = 36, // any region that is not shared lies above these
};

void values_begin(Play *play) {
    const Launch *launch = play->script->launch;
    for (int axis = 0; axis < INDICES; axis++)
        PUSH(play->arena, &play->valuation,
             (Binding){(axis < 3 ? launch->thread : launch->block_index)[axis % 3], 0});
    EACH(binding, &play->script->sample)
        PUSH(play->arena, &play->valuation, *binding);
    play->guards = NEW_ARRAY(play->arena, Values, play->script->steps.count);
    play->lowest_static = MAX_SHARED_BYTES;
}

Thread thread_numbered(const Play *play, int thread) {
    const Launch *launch = play->script->launch;
    Thread result = {0};
    int64_t rank = thread % play->block_threads, block = thread / play->block_threads;
    for (int axis = 0; axis < 3; axis++) {
        result.index[axis] = rank % launch->block[axis].term->value;
        rank /= launch->block[axis].term->value;
        result.block[axis] = block % launch->cluster[axis]->value;
        block /= launch->cluster[axis]->value;
    }
    result.block[0] += play->script->block;
    return result;
}

// Static arrays are laid out from the top down, so that the dynamic one may have any size.
static int64_t start_of(Play *play, const Region *region) {
    if (region->space != SPACE_SHARED)
        return (region->id + (int64_t)1) << OTHER_MEMORY_BITS;
    EACH(placement, &play->placements)
        if (placement->region == region)
            return placement->start;
    Placement placement = {region, ARRAY_ALIGNMENT, MAX_SHARED_BYTES - ARRAY_ALIGNMENT};
    if (region != play->script->launch->dynamic_shared && term_is_constant(region->size.term)) {
        placement.size = region->size.term->value;
        placement.start = play->lowest_static -= roundup(placement.size, ARRAY_ALIGNMENT);
    }
    PUSH(play->arena, &play->placements, placement);
    return placement.start;
}

const Placement *placement_at(const Play *play, int64_t address) {
    if (address < 0 || address >> OTHER_MEMORY_BITS)
        return NULL;
    address &= (1 << BLOCK_WINDOW_BITS) - 1;
    EACH(placement, &play->placements)
        if (placement->start <= address && address < placement->start + placement->size &&
            (placement->start >= play->lowest_static || address < play->lowest_static))
            return placement;
    return NULL;
}

static void bind_regions(Play *play, const TermList *symbols, int64_t block) {
    EACH(symbol, symbols)
        if ((*symbol)->symbol->region)
            PUSH(play->arena, &play->valuation,
                 (Binding){*symbol, start_of(play, (*symbol)->symbol->region) +
                                        (block << BLOCK_WINDOW_BITS)});
}

static const int64_t *evaluate_for_all(Play *play, Term term, bool has_zero_data) {
    int64_t *each = NEW_ARRAY(play->arena, int64_t, play->threads);
    TermList symbols = {0};
    if (term)
        term_symbols(play->arena, term, &symbols);
    size_t bound = play->valuation.count;
    for (int thread = 0; thread < play->threads; thread++) {
        bool is_first = thread % play->block_threads == 0;
        if (!is_first && !(term && (term->depends & DEPENDS_THREAD))) {
            each[thread] = each[thread - 1];
            continue;
        }
        if (is_first) {
            play->valuation.count = bound;
            bind_regions(play, &symbols, thread / play->block_threads);
        }
        Thread place = thread_numbered(play, thread);
        for (int axis = 0; axis < INDICES; axis++)
            play->valuation.items[axis].value = (axis < 3 ? place.index : place.block)[axis % 3];
        if (has_zero_data)
            each[thread] = witness_value(&play->valuation, term);
        else if (!term || !term_value(&play->valuation, term, &each[thread]))
            each[thread] = NO_VALUE;
        play->work += term ? term->weight : 0;
    }
    play->valuation.count = bound;
    return each;
}

// Unrolled code has many addresses that differ only by a constant.
Values values_of(Play *play, Term term) {
    Values values = {.plus = term ? term_constant_part(term) : 0};
    if (values.plus && values.plus != INT64_MIN)
        term = term_offset(play->engine->terms, term, -values.plus);
    values.each = map_get_pointer(&play->values, term);
    if (!values.each) {
        values.each = evaluate_for_all(play, term, false);
        map_put_pointer(play->arena, &play->values, term, values.each);
    }
    return values;
}

int64_t address_for_zero_data(Play *play, Term address, int thread) {
    if (!(address->depends & DEPENDS_LOADED) || (address->depends & DEPENDS_PER_THREAD) ||
        term_is_lost(address))
        return NO_VALUE;
    const int64_t *each = map_get_pointer(&play->guesses, address);
    if (!each) {
        each = evaluate_for_all(play, address, true);
        map_put_pointer(play->arena, &play->guesses, address, each);
    }
    return each[thread];
}

int64_t guard_in(Play *play, uint32_t position, int thread) {
    if (!play->guards[position].each)
        play->guards[position] = values_of(play, step_at(play, position)->guard);
    return value_in(play->guards[position], thread);
}
