// Each thread fills a slot, and then the first d threads take in the slots d further on, for a d
// that is halved each time. That leaves a slot out whenever it halves an odd number. The reads are
// evaluated thread by thread, and any that is no such step may take in what the steps leave.
#include "analysis/bounds/folding.h"

#include "analysis/threads/walk.h"

#include <sys/param.h>

enum {
    UNEVEN_BLOCK = 96, // whole warps, but no power of two
    MOST_STEPS = 11,
    LEAST_STEPS = 3,
};

typedef struct {
    const Engine *engine;
    const Launch *launch;
    Sample *sample;
    int64_t threads;
    const Access *fill;
    int64_t start, size; // of the slots, in bytes
    // By distance: the read that spans it, and how many threads make that.
    const Access **steps;
    int64_t *readers;
} Folding;

// The block is a constant, or one that the code caps or rounds while expecting any size.
static Sample *uneven_sample(const Engine *engine, const Launch *launch, int64_t *threads) {
    Term extent = without_wraps(engine->terms, launch->block[0].term);
    TermList sizes = {0};
    opaque_atoms(engine, extent, &sizes);
    if (sizes.count > 1 || may_be_round(engine, extent) ||
        (sizes.count && !is_chosen_block(engine, launch) && !is_rounded_block(engine, launch)))
        return NULL;
    Term known = known_of(engine, &sizes);
    for (int64_t each = 1; each <= MOST_IN_A_VECTOR; each *= 2) {
        Sample *sample = sample_create(engine, launch);
        sample_bind(sample, extent, UNEVEN_BLOCK * each);
        *threads = witness_value(&sample->chosen, extent);
        if (*threads > 1 && *threads <= MAX_BLOCK_THREADS && (*threads & (*threads - 1)) &&
            !is_impossible(engine, sample_term(sample, known)))
            return sample;
    }
    return NULL;
}

// The sample, the first block, and last the iteration and the thread.
static Walk walk_for(const Folding *folding, Term iteration) {
    Arena *arena = folding->engine->arena;
    Walk walk = {.sample = folding->sample};
    EACH(size, &folding->sample->chosen)
        PUSH(arena, &walk.values, *size);
    for (int axis = 0; axis < 3; axis++) {
        PUSH(arena, &walk.values, (Binding){folding->launch->block_index[axis], 0});
        if (axis)
            PUSH(arena, &walk.values, (Binding){folding->launch->thread[axis], 0});
    }
    PUSH(arena, &walk.values, (Binding){iteration, 0});
    PUSH(arena, &walk.values, (Binding){folding->launch->thread[0], 0});
    return walk;
}

// Notes a read in one iteration. False unless it is of the thread's own slot, of the result, or a
// step by the first threads.
static bool note_read(Folding *folding, Walk *walk, const Access *read) {
    int64_t readers = 0, distance = 0;
    for (int64_t thread = 0, offset; thread < folding->threads; thread++) {
        walk->values.items[walk->values.count - 1].value = thread;
        if (walk_decide(walk, read->guard) == NEVER)
            continue;
        if (!term_value(&walk->values, read->target.offset, &offset))
            return false;
        int64_t slot = (offset - folding->start) / folding->size;
        if (offset < folding->start || slot >= folding->threads || !slot || slot == thread)
            continue;
        if (thread != readers++ || slot < thread || (thread && slot - thread != distance))
            return false;
        distance = slot - thread;
    }
    if (readers > folding->readers[distance]) {
        folding->readers[distance] = readers;
        folding->steps[distance] = read;
    }
    return true;
}

static bool note_reads(Folding *folding, const Access *read) {
    TermList symbols = {0};
    free_symbols(folding->engine, read->target.offset, &symbols);
    Term iteration = NULL;
    EACH(symbol, &symbols)
        iteration = (*symbol)->depends & DEPENDS_ITERATION ? *symbol : iteration;
    if (iteration && !iteration->symbol->lockstep)
        return false;
    Walk walk = walk_for(folding, iteration);
    Range rounds = iteration ? iteration->range : (Range){0, 0};
    for (int64_t round = rounds.low; round <= MIN(rounds.high, MOST_STEPS); round++) {
        walk.values.items[walk.values.count - 2].value = round;
        if (!note_read(folding, &walk, read))
            return false;
    }
    return true;
}

// Goes down the steps, with the number of slots that still hold a part of the result.
static bool find_gap(const Folding *folding, LostSlot *found) {
    int64_t width = folding->threads, count = 0;
    *found = (LostSlot){folding->fill, NULL, folding->sample, folding->threads, 0};
    for (int64_t distance = folding->threads - 1; distance > 0; distance--) {
        if (!folding->steps[distance])
            continue;
        if (distance != width / 2 || folding->readers[distance] < distance)
            return false;
        if (!found->fold && width % 2) {
            found->fold = folding->steps[distance];
            found->width = width;
        }
        width = distance;
        count++;
    }
    return found->fold && count >= LEAST_STEPS;
}

// Whether every thread stores a slot of its own.
static bool begin_with(Folding *folding, const Access *fill) {
    Walk walk = walk_for(folding, NULL);
    walk.values.items[walk.values.count - 1].value = folding->threads - 1;
    int64_t last;
    folding->fill = fill;
    folding->size = term_coefficient(without_wraps(folding->engine->terms, fill->target.offset),
                                     folding->launch->thread[0]);
    if (fill->kind != ACCESS_WRITE || folding->size < 1 ||
        walk_decide(&walk, fill->guard) == NEVER ||
        !term_value(&walk.values, fill->target.offset, &last))
        return false;
    folding->start = last - ((folding->threads - 1) * folding->size);
    folding->steps = NEW_ARRAY(folding->engine->arena, const Access *, folding->threads);
    folding->readers = NEW_ARRAY(folding->engine->arena, int64_t, folding->threads);
    return true;
}

static bool loses_slot(Folding folding, const Access *fill, LostSlot *found) {
    if (!begin_with(&folding, fill))
        return false;
    EACH(access, &folding.launch->run->accesses)
        if (access->target.region == fill->target.region && (access->kind & ACCESS_READ) &&
            !note_reads(&folding, access))
            return false;
    return find_gap(&folding, found);
}

bool find_lost_slot(const Engine *engine, const Launch *launch, LostSlot *found) {
    Folding folding = {.engine = engine, .launch = launch};
    if (launch->run->barriers.count < 2 || !launch->run->is_complete)
        return false;
    folding.sample = uneven_sample(engine, launch, &folding.threads);
    Map seen = {0};
    EACH(access, &launch->run->accesses) {
        const Region *region = access->target.region;
        if (!folding.sample || !region || region->space != SPACE_SHARED ||
            map_get_pointer(&seen, region))
            continue;
        map_put_pointer(engine->arena, &seen, region, region);
        if (!region->is_escaped && loses_slot(folding, access, found))
            return true;
    }
    return false;
}
