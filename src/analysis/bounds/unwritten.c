// Plays one block's accesses to one shared array in program order, each for all threads before the
// next. Every byte of the array is either sound, or tainted by a byte that nothing wrote: itself at
// first, later perhaps one that its value was computed from. A finding is a tainted value that is
// stored outside the block, or that a shuffle hands to the first lane.
//
// In any doubt a byte counts as sound: a write that may happen is played, and a use that may not
// happen is not. The play stops when a write may have gone anywhere.
#include "analysis/bounds/unwritten.h"

#include "analysis/bounds/proof.h"
#include "analysis/threads/walk.h"
#include "models/device/primitives.h"

#include <sys/param.h>

enum {
    SOUND = -1
};

typedef struct {
    int32_t taint;  // the unwritten byte that its value comes from, or SOUND
    uint32_t since; // the id of the term that tainted it; an older load got an earlier value
} SharedByte;

typedef struct {
    const Engine *engine;
    const Launch *launch;
    const Region *region;
    Walk walk;
    int64_t size, tainted_bytes, steps_left;
    SharedByte *bytes;
    int64_t culprit;      // the taint that has left the block, or SOUND
    Site use;             // where it did
    const Access *reader; // what read the culprit, if that is known; the walk is at its thread
} Playback;

// An access, in the terms of the walk's sample.
typedef struct {
    const Access *access;
    Term guard;
    Term offset;    // NULL for a store to other memory
    Term stored;    // NULL unless it was computed from the array
    Term iteration; // of a loop with no barrier in it, or NULL
} Move;

// `version` is the contents that a load saw, or NULL for the present ones.
static int64_t taint_at(const Playback *playback, int64_t offset, Term version) {
    if (offset < 0 || offset >= playback->size ||
        (version && version->id < playback->bytes[offset].since))
        return SOUND;
    return playback->bytes[offset].taint;
}

// The taint of a value in the walk's thread. A choice has only that of the side which is taken.
static int64_t taint_of(const Playback *playback, Term term) {
    if (!(term->depends & DEPENDS_LOADED) || !(term->depends & DEPENDS_PER_BLOCK))
        return SOUND;
    const Valuation *values = &playback->walk.values;
    int64_t value;
    if (region_loaded(term) == playback->region)
        return term_value(values, term->operands[1], &value)
                   ? taint_at(playback, value, term->operands[0])
                   : SOUND;
    if (term->kind == TERM_CHOICE)
        return term_value(values, term->operands[0], &value)
                   ? taint_of(playback, term->operands[value ? 1 : 2])
                   : SOUND;
    int64_t taint = SOUND;
    for (size_t index = 0; term->kind < TERM_CHOICE && index < term->count && taint < 0; index++)
        taint = taint_of(playback, term->operands[index]);
    return taint;
}

static bool loads_from(Term term, const Region *region) {
    if (!term || !(term->depends & DEPENDS_PER_BLOCK))
        return false;
    for (size_t index = 0; index < term->count; index++)
        if (loads_from(term->operands[index], region))
            return true;
    return region_loaded(term) == region;
}

static void set_taint(Playback *playback, const Access *write, int64_t offset, int64_t taint) {
    int64_t end = MIN(offset + write->bytes.term->value, playback->size);
    for (; offset >= 0 && offset < end; offset++) {
        SharedByte *byte = &playback->bytes[offset];
        playback->tainted_bytes += (taint != SOUND) - (byte->taint != SOUND);
        if (byte->taint == SOUND && write->stored.term)
            byte->since = write->stored.term->id;
        byte->taint = (int32_t)taint;
    }
}

// Like all that play, this returns false to stop: with a culprit, or with none if in doubt.
static bool play_once(Playback *playback, const Move *move, bool is_sure) {
    const Access *access = move->access;
    int64_t taint = move->stored && is_sure ? taint_of(playback, move->stored) : SOUND;
    if (!move->offset) {
        playback->culprit = taint;
        playback->use = access->site;
        return taint == SOUND;
    }
    int64_t offset;
    if (!term_value(&playback->walk.values, move->offset, &offset))
        return access->kind == ACCESS_UPDATE;
    if (access->kind == ACCESS_READ) {
        playback->culprit = is_sure ? taint_at(playback, offset, NULL) : SOUND;
        playback->reader = playback->culprit == offset ? access : NULL;
        return playback->culprit == SOUND;
    }
    if (access->kind == ACCESS_UPDATE && taint == SOUND)
        taint = taint_at(playback, offset, NULL);
    set_taint(playback, access, offset, taint);
    return true;
}

static bool play_iterations(Playback *playback, const Move *move, Range iterations) {
    for (int64_t count = iterations.low; count <= iterations.high; count++) {
        if (--playback->steps_left < 0) {
            record_gap(playback->engine, GAP_BUDGET, move->access->site, NULL,
                       "it takes too much work to decide whether shared memory is written first");
            return false;
        }
        walk_set_iteration(&playback->walk, move->iteration, count);
        Verdict happens = walk_decide(&playback->walk, move->guard);
        if (happens != NEVER && !play_once(playback, move, happens == ALWAYS))
            return false;
        // A loop with no bound of its own has ended once its guard fails.
        if (happens == NEVER && iterations.high >= MAX_SHARED_BYTES)
            break;
    }
    return true;
}

// A loop of unknown length may write all of the array, and may read no more than once.
static bool play_move(Playback *playback, const Move *move) {
    Range iterations = move->iteration ? move->iteration->range : (Range){0, 0};
    if (move->iteration &&
        (limits_on(playback->engine, move->guard, move->iteration)->depends & DEPENDS_OPAQUE)) {
        if (move->offset && (move->access->kind & ACCESS_WRITE) &&
            iterations.high >= MAX_SHARED_BYTES)
            return false;
        if (!move->offset || move->access->kind == ACCESS_READ)
            iterations.high = iterations.low;
    }
    for (int64_t rank = 0; rank < playback->walk.count; rank++) {
        walk_to(&playback->walk, rank);
        if (!play_iterations(playback, move, iterations))
            return false;
    }
    return true;
}

static Term plain_iteration(const Engine *engine, Term term) {
    TermList symbols = {0};
    free_symbols(engine, term, &symbols);
    EACH(symbol, &symbols)
        if (((*symbol)->depends & DEPENDS_ITERATION) && !(*symbol)->symbol->lockstep)
            return *symbol;
    return NULL;
}

static bool leaves_block(const Access *access) {
    const Region *region = access->target.region;
    return region && region->space != SPACE_SHARED && region->space != SPACE_LOCAL;
}

// The engine does not follow what a loop makes of its reads. If the thread's next write takes such
// an unknown value out of the block, it is most likely their sum, so they count as used there.
static bool play_loop_read(Playback *playback, const Access *read) {
    const Engine *engine = playback->engine;
    const KernelRun *run = playback->launch->run;
    Term iteration = plain_iteration(engine, read->target.offset);
    const Access *next = read;
    while (iteration && next < run->accesses.items + run->accesses.count - 1 &&
           !(next->kind & ACCESS_WRITE))
        next++;
    if (!next->stored.term || !(next->stored.term->depends & DEPENDS_PER_BLOCK) ||
        region_loaded(next->stored.term) || !leaves_block(next) ||
        !heuristic(engine, "loop-result-is-stored"))
        return true;
    playback->use = next->site;
    Sample *sample = playback->walk.sample;
    Term guard = sample_term(sample, term_and(engine->terms, read->guard, next->guard));
    return play_move(
        playback, &(Move){read, guard, sample_term(sample, read->target.offset), NULL, iteration});
}

static bool play_write(Playback *playback, const Access *write) {
    Sample *sample = playback->walk.sample;
    bool is_own = write->target.region == playback->region;
    bool carries = loads_from(write->stored.term, playback->region);
    if (!is_own && (!carries || !leaves_block(write)))
        return true;
    Move move = {write, sample_term(sample, write->guard),
                 is_own ? sample_term(sample, write->target.offset) : NULL,
                 carries ? sample_term(sample, write->stored.term) : NULL, NULL};
    move.iteration = plain_iteration(playback->engine, is_own ? move.offset : move.stored);
    return (!is_own || term_is_constant(write->bytes.term)) && play_move(playback, &move);
}

// A reduction's first lane takes in what the lane at each distance holds.
static bool play_shuffle(Playback *playback, const Barrier *barrier) {
    Walk *walk = &playback->walk;
    WarpOperands operands = warp_operands(barrier->call);
    Term lane = operands.lane.value.term, value = operands.value.value.term;
    if (primitive_of(barrier->call) != PRIMITIVE_SHUFFLE_DOWN || !term_is_constant(lane) ||
        lane->value < 0 || lane->value >= walk->count || !loads_from(value, playback->region))
        return true;
    walk_set_iteration(walk, NULL, 0);
    walk_to(walk, lane->value);
    if (walk_decide(walk, sample_term(walk->sample, barrier->guard)) == ALWAYS)
        playback->culprit = taint_of(playback, sample_term(walk->sample, value));
    playback->use = barrier->site;
    return playback->culprit == SOUND;
}

static void play_run(Playback *playback) {
    EACH(access, &playback->launch->run->accesses) {
        bool goes_on = access->kind & ACCESS_WRITE ? play_write(playback, access)
                                                   : access->target.region != playback->region ||
                                                         play_loop_read(playback, access);
        if (!goes_on || !playback->tainted_bytes)
            return;
    }
    EACH(barrier, &playback->launch->run->barriers)
        if (!play_shuffle(playback, barrier))
            return;
}

// Finds the first access that reads the culprit, and leaves the walk at its thread.
static const Access *find_reader(Playback *playback) {
    Walk *walk = &playback->walk;
    walk_set_iteration(walk, NULL, 0);
    EACH(access, &playback->launch->run->accesses) {
        if (access->target.region != playback->region || !(access->kind & ACCESS_READ))
            continue;
        Term guard = sample_term(walk->sample, access->guard);
        Term place = sample_term(walk->sample, access->target.offset);
        for (int64_t rank = 0, offset; rank < walk->count; rank++) {
            walk_to(walk, rank);
            if (term_value(&walk->values, place, &offset) && offset == playback->culprit &&
                walk_decide(walk, guard) == ALWAYS)
                return access;
        }
    }
    return NULL;
}

static bool play_block(Playback playback, bool at_last_block, UnwrittenRead *found) {
    Walk *walk = &playback.walk;
    if (!walk_begin(playback.engine, playback.launch,
                    block_sample_count(playback.launch) > 1 ? SMALL_BLOCK : TINY_BLOCK,
                    at_last_block, walk))
        return false;
    Term size = sample_term(walk->sample, playback.region->size.term);
    if (!term_is_constant(size) || size->value < 1 || size->value > MAX_SHARED_BYTES)
        return false;
    playback.tainted_bytes = playback.size = size->value;
    playback.bytes = NEW_ARRAY(playback.engine->arena, SharedByte, playback.size);
    for (int32_t byte = 0; byte < playback.size; byte++)
        playback.bytes[byte].taint = byte;
    play_run(&playback);
    if (playback.culprit == SOUND)
        return false;
    const Access *read = playback.reader ? playback.reader : find_reader(&playback);
    *found = (UnwrittenRead){read, walk->sample, walk->thread, playback.culprit, playback.use};
    return read;
}

// A thread that waits for a signal may read what a later statement writes in another thread.
static bool may_leave_program_order(const Engine *engine, const KernelRun *run) {
    return (run->has_handshake || run->has_fence) && heuristic(engine, "signals-reorder-writes");
}

bool find_unwritten_read(const Engine *engine, const Launch *launch, UnwrittenRead *found) {
    if (!launch->run->is_complete || may_leave_program_order(engine, launch->run))
        return false;
    Map seen = {0};
    EACH(first, &launch->run->accesses) {
        const Region *region = first->target.region;
        if (!region || region->space != SPACE_SHARED || map_get_pointer(&seen, region))
            continue;
        map_put_pointer(engine->arena, &seen, region, region);
        if (region->is_escaped || !region->size.term || is_block_collective(first->call))
            continue;
        // An update needs no play if it comes first, but in a loop it may follow an earlier store.
        if (first->kind == ACCESS_UPDATE &&
            (first->is_atomic || !(first->guard->depends & DEPENDS_ITERATION))) {
            *found = (UnwrittenRead){.read = first, .use = first->site};
            return true;
        }
        Playback playback = {engine, launch, region, .steps_left = PLAYBACK_STEPS,
                             .culprit = SOUND};
        if ((block_sample_count(launch) == 1 || is_chosen_block(engine, launch) ||
             is_rounded_block(engine, launch)) &&
            (play_block(playback, false, found) || play_block(playback, true, found)))
            return true;
    }
    return false;
}
