// The shared memory of a play. Each word remembers its last write and some of the reads since, and
// a new access must know those to be over. Accesses to other blocks are held against their lives.
#include "analysis/play/play.h"

#include "models/device/primitives.h"

#include <string.h>
#include <sys/param.h>

enum {
    CELL_BYTES = 4,
    PAGE_CELLS = 256,
    BLOCK_PAGES = MAX_SHARED_BYTES / CELL_BYTES / PAGE_CELLS,
    // Warps with one number modulo this share a place for their last read, and warpgroups do so
    // for their last asynchronous one.
    PLAIN_READS = 8,
    ASYNCHRONOUS_READS = 3,
};

typedef struct Cell {
    Touch write;
    Touch *reads; // NULL until there is one
} Cell;

static Cell *cell_at(Play *play, int64_t address) {
    if (!play->pages)
        play->pages = NEW_ARRAY(play->arena, Cell *, (size_t)play->blocks * BLOCK_PAGES);
    int64_t index = (address & ((1 << BLOCK_WINDOW_BITS) - 1)) / CELL_BYTES;
    Cell **page =
        &play->pages[((address >> BLOCK_WINDOW_BITS) * BLOCK_PAGES) + (index / PAGE_CELLS)];
    if (!*page)
        *page = NEW_ARRAY(play->arena, Cell, PAGE_CELLS);
    return &(*page)[index % PAGE_CELLS];
}

static bool is_asynchronous(const Step *step) {
    return step->queue || step->barrier;
}

// The search for races judges these pairs, and knows the idioms that make them harmless: stores of
// one value, flags, the lanes of one warp, and a thread that has made the same store itself.
static bool is_left_alone(Play *play, Touch first, Touch second) {
    const Step *one = step_at(play, first.position), *other = step_at(play, second.position);
    bool both_write = one->access_kind == ACCESS_WRITE && other->access_kind == ACCESS_WRITE;
    if (is_asynchronous(one) || is_asynchronous(other))
        return both_write && is_asynchronous(one) && is_asynchronous(other);
    if (both_write || !one->access || !other->access || one->access->is_volatile ||
        other->access->is_volatile || (one->access->is_atomic && other->access->is_atomic) ||
        (first.thread / play->block_threads == second.thread / play->block_threads &&
         first.thread % play->block_threads / WARP_SIZE ==
             second.thread % play->block_threads / WARP_SIZE))
        return true;
    Values addresses = values_of(play, one->address);
    return one->access_kind == ACCESS_WRITE && first.position < second.position &&
           guard_in(play, first.position, second.thread) == 1 &&
           value_in(addresses, first.thread) == value_in(addresses, second.thread);
}

// A proxy fence may lie anywhere between the write and the operation. But if the writer has one
// that comes too late, the code is meant to count on that.
static void check_proxy(Play *play, Touch write, Touch use, int64_t address) {
    const GroupWait *own = covering_wait(play, write.thread, QUEUE_FENCES, write.position);
    if (own && knows_step(play, use.thread, write.thread, own->position))
        return;
    // Each thread issues a matrix product, so each has a fence before it as its issuer.
    bool counts_on_writer = own && step_at(play, use.position)->queue != QUEUE_PRODUCTS;
    if (counts_on_writer || !covering_wait(play, use.thread, QUEUE_FENCES, write.position))
        add_fault(
            play,
            (Fault){.kind = FAULT_UNFENCED, .other = own ? step_at(play, own->position) : NULL},
            &write, use, address);
}

// `cleared` is the last access that was found to be no trouble for this one.
static void check_pair(Play *play, Touch first, Touch second, int64_t address, Touch *cleared) {
    if (!(first.bytes & second.bytes) ||
        (cleared->bytes && first.position == cleared->position && first.thread == cleared->thread))
        return;
    *cleared = first;
    const Step *one = step_at(play, first.position), *other = step_at(play, second.position);
    if (knows_over(play, second.thread, first)) {
        if (other->is_async_proxy && !one->is_async_proxy && (one->access_kind & ACCESS_WRITE) &&
            !one->barrier)
            check_proxy(play, first, second, address);
    } else if (!is_left_alone(play, first, second)) {
        bool is_awaited =
            one->queue && covering_wait(play, first.thread, one->queue, first.position);
        add_fault(play, (Fault){.kind = FAULT_RACE, .is_awaited = is_awaited}, &first, second,
                  address);
    }
}

static void touch_cells(Play *play, Touch touch, int64_t address, int64_t end) {
    const Step *step = step_at(play, touch.position);
    int warp = touch.thread / WARP_SIZE;
    int slot =
        is_asynchronous(step) ? PLAIN_READS + (warp / 4 % ASYNCHRONOUS_READS) : warp % PLAIN_READS;
    Touch cleared[1 + PLAIN_READS + ASYNCHRONOUS_READS];
    for (size_t index = 0; index < (step->access_kind & ACCESS_WRITE ? COUNT_OF(cleared) : 1);
         index++)
        cleared[index].bytes = 0;
    for (int64_t next; address < end; address = next, play->work++) {
        next = MIN(end, (address | (CELL_BYTES - 1)) + 1);
        touch.bytes = (uint8_t)(((1 << (next - address)) - 1) << (address % CELL_BYTES));
        Cell *cell = cell_at(play, address);
        check_pair(play, cell->write, touch, address, &cleared[0]);
        if (step->access_kind == ACCESS_READ) {
            if (!cell->reads)
                cell->reads = NEW_ARRAY(play->arena, Touch, PLAIN_READS + ASYNCHRONOUS_READS);
            cell->reads[slot] = touch;
            continue;
        }
        for (int index = 0; cell->reads && index < PLAIN_READS + ASYNCHRONOUS_READS; index++) {
            check_pair(play, cell->reads[index], touch, address, &cleared[1 + index]);
            cell->reads[index].bytes &= (uint8_t)~touch.bytes;
        }
        cell->write = touch;
    }
}

static bool knows_running(Play *play, int knower, int64_t block) {
    Actor *actor = &play->actors[knower];
    for (int rank = 0; rank < play->block_threads && !(actor->started >> block & 1); rank++)
        actor->started |= (uint32_t)(actor->seen[(block * play->block_threads) + rank] > 0)
                          << block;
    return actor->started >> block & 1;
}

bool visit_block(Play *play, Touch touch, int64_t address) {
    int64_t block = address >> BLOCK_WINDOW_BITS;
    if (block == touch.thread / play->block_threads)
        return true;
    if (block >= play->blocks) {
        add_fault(play, (Fault){.kind = FAULT_NO_SUCH_BLOCK}, NULL, touch, address);
        return false;
    }
    if (!step_at(play, touch.position)->barrier && !knows_running(play, touch.thread, block))
        add_fault(play, (Fault){.kind = FAULT_BEFORE_START}, NULL, touch, address);
    if (!play->visits)
        play->visits = NEW_ARRAY(play->arena, Visit, (size_t)play->blocks * play->threads);
    play->visits[(block * play->threads) + touch.thread] = (Visit){touch, address};
    return true;
}

static bool join_phase(Play *play, Touch *touch, int64_t barrier, int64_t bytes) {
    const Step *step = step_at(play, touch->position);
    Gate *gate = usable_mbarrier(play, touch->thread, barrier);
    if (!gate)
        return false;
    touch->gate = gate->number;
    touch->phase = (uint16_t)gate->completed.count;
    if (!step->counts_bytes)
        return true;
    gate->phase.copy = step;
    if (step->is_larger || bytes == NO_VALUE)
        gate->phase.has_unsized_copy = true;
    else
        gate->phase.copied_bytes += bytes;
    return true;
}

// An access that leaves its array is another rule's finding, or comes from a sample that is too
// large.
bool perform_access(Play *play, int thread, int64_t address, int64_t bytes, int64_t barrier) {
    Actor *actor = &play->actors[thread];
    const Step *step = step_at(play, actor->position);
    Touch touch = {.position = actor->position, .thread = (uint16_t)thread, .bytes = 1};
    if (step->barrier && !join_phase(play, &touch, barrier, bytes))
        return false;
    if ((address == NO_VALUE || bytes == NO_VALUE) && !play->skipped)
        play->skipped = step;
    // Data that picks the block and the element will pick the first too. Only stores need it to
    // pick each once.
    if (address == NO_VALUE && play->blocks > 1 && step->access &&
        (step->access->is_atomic || step->access_kind == ACCESS_READ) &&
        heuristic(play->engine, "first-of-a-table")) {
        address = address_for_zero_data(play, step->address, thread);
        play->has_guessed |= address != NO_VALUE;
    }
    const Placement *placement = placement_at(play, address);
    const Region *named = step->access ? step->access->target.region : NULL;
    if (!placement || bytes < 1 || (named && named != placement->region) ||
        (step->access && is_block_collective(step->access->call)) ||
        (step->queue == QUEUE_PRODUCTS && thread % WARP_SIZE) || !visit_block(play, touch, address))
        return true;
    if (step->queue == QUEUE_BULK)
        actor->last_store = (Visit){touch, address};
    int64_t room = placement->start + placement->size - (address & ((1 << BLOCK_WINDOW_BITS) - 1));
    touch_cells(play, touch, address, address + MIN(bytes, room));
    return true;
}

void pass_result(Play *play, int thread) {
    Actor *actor = &play->actors[thread];
    const Step *step = step_at(play, actor->position);
    EACH(position, &actor->results) {
        const Step *begun = step_at(play, *position);
        if (begun->address != step->address)
            continue;
        if (step->kind == STEP_BEGIN_RESULT)
            *position = actor->position;
        else if (!covering_wait(play, thread, begun->queue, *position))
            add_fault(play, (Fault){.kind = FAULT_EARLY_RESULT},
                      &(Touch){.position = *position, .thread = (uint16_t)thread},
                      (Touch){.position = actor->position, .thread = (uint16_t)thread}, NO_VALUE);
        return;
    }
    if (step->kind == STEP_BEGIN_RESULT)
        PUSH(play->arena, &actor->results, actor->position);
}

// A block's memory lasts until its last thread exits, so one thread that waits is enough.
static bool may_outlast(Play *play, Visit visit) {
    int first = (int)(visit.address >> BLOCK_WINDOW_BITS) * play->block_threads;
    for (int thread = first; visit.touch.bytes && thread < first + play->block_threads; thread++)
        if (play->actors[thread].state != ACTOR_DONE || knows_over(play, thread, visit.touch))
            return false;
    return visit.touch.bytes;
}

void check_exits(Play *play) {
    for (int index = 0; play->visits && index < play->blocks * play->threads; index++) {
        Visit visit = play->visits[index];
        if (may_outlast(play, visit)) {
            add_fault(play, (Fault){.kind = FAULT_AFTER_EXIT}, NULL, visit.touch, visit.address);
            break;
        }
    }
    for (int thread = 0; thread < play->threads; thread++) {
        Visit store = play->actors[thread].last_store;
        if (may_outlast(play, store))
            add_fault(play, (Fault){.kind = FAULT_EXIT_IN_FLIGHT}, NULL, store.touch,
                      store.address);
    }
}
