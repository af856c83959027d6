// The barriers of a play. Each gathers what its arrivals know, and hands that to the threads that
// wait for the phase. The bytes of asynchronous copies come in as late as they can, which is when
// a wait that passes too early shows.
#include "analysis/play/play.h"

#include <string.h>
#include <sys/param.h>

enum {
    NAMED_BARRIERS = 16
};

static Gate *gate_with_key(Play *play, int64_t key, int64_t address) {
    Gate *gate = map_get(&play->gate_at, &key, sizeof key);
    if (gate || play->gates.count == play->width - (2 * (size_t)play->threads))
        return gate;
    gate = NEW(play->arena, Gate);
    *gate = (Gate){.number = (uint16_t)play->gates.count,
                   .address = address,
                   .gathering = knowledge_create(play),
                   .tokens = NEW_ARRAY(play->arena, uint32_t, play->threads)};
    PUSH(play->arena, &play->gates, gate);
    map_put(play->arena, &play->gate_at, &key, sizeof key, gate);
    return gate;
}

static Touch touch_now(const Play *play, int thread) {
    return (Touch){
        .position = play->actors[thread].position, .thread = (uint16_t)thread, .bytes = 1};
}

static bool block_at(Play *play, int thread, Gate *gate) {
    play->actors[thread].state = ACTOR_BLOCKED;
    play->actors[thread].gate = gate;
    return false;
}

static void complete_phase(Play *play, Gate *gate) {
    Phase *phase = &gate->phase;
    gate->gathering[(2 * play->threads) + gate->number] = (uint32_t)gate->completed.count + 1;
    PUSH(play->arena, &gate->completed, gate->gathering);
    uint32_t *next = knowledge_create(play);
    // Other warps may use a named barrier next, and learn nothing from this phase.
    if (gate->address != NO_VALUE)
        memcpy(next, gate->gathering, play->width * sizeof *next);
    gate->gathering = next;
    gate->last_gathered = NULL;
    *phase = (Phase){.init = phase->init,
                     .arrival = phase->arrival,
                     .number = phase->number + 1,
                     .expected = phase->expected - gate->dropped};
    gate->dropped = gate->filled_at = 0;
    wake_all(play);
}

static bool is_full(const Gate *gate) {
    return gate->phase.arrived && gate->phase.arrived >= gate->phase.expected;
}

// Sizes that are known prove that all copies have been issued, so those phases go first.
bool settle_a_gate(Play *play) {
    Gate *best = NULL;
    EACH(each, &play->gates) {
        Gate *gate = *each;
        if (!is_full(gate) || !bytes_agree(&gate->phase))
            continue;
        int order = best ? gate->phase.has_unsized_copy - best->phase.has_unsized_copy : -1;
        if (order < 0 || (!order && gate->filled_at < best->filled_at))
            best = gate;
    }
    if (best)
        complete_phase(play, best);
    return best;
}

static void arrive(Play *play, int thread, Gate *gate, int64_t count) {
    const Actor *actor = &play->actors[thread];
    if (actor->seen != gate->last_gathered)
        knowledge_add(play, gate->gathering, actor->seen);
    gate->last_gathered = actor->seen;
    int rank = thread % play->block_threads, first = rank - (rank % WARP_SIZE);
    uint32_t *lanes = &gate->gathering[thread - rank];
    for (int lane = first; lane < MIN(first + WARP_SIZE, play->block_threads); lane++)
        lanes[lane] = MAX(lanes[lane], actor->warp_position);
    gate->gathering[thread] = actor->position + 1;
    gate->tokens[thread] = (uint32_t)gate->completed.count + 1;
    Phase *phase = &gate->phase;
    phase->arrived += count;
    phase->arrival = step_at(play, actor->position);
    gate->filled_at = ++play->work;
    if (is_full(gate) && !phase->expected_bytes && !phase->copy)
        complete_phase(play, gate);
}

// `phases` is how many must have completed.
static bool wait_for(Play *play, int thread, Gate *gate, size_t phases) {
    Actor *actor = &play->actors[thread];
    if (gate->completed.count < phases)
        return block_at(play, thread, gate);
    if (phases)
        actor->seen = knowledge_join(play, actor->seen, gate->completed.items[phases - 1]);
    const Step *step = step_at(play, actor->position);
    if (!is_plain_block_step(step)) {
        actor->last_wait = step;
        actor->gate = gate;
    }
    return true;
}

static bool wait_for_token(Play *play, int thread, Gate *gate) {
    if (gate->tokens[thread])
        return wait_for(play, thread, gate, gate->tokens[thread]);
    cut_thread(play, thread, "this wait has the token of another thread");
    return false;
}

static int64_t live_threads(const Play *play, const Gate *gate) {
    int64_t live = 0;
    for (int thread = gate->first; thread < gate->first + gate->count; thread++)
        live += play->actors[thread].state != ACTOR_DONE ||
                gate->tokens[thread] > gate->completed.count;
    return live;
}

// A thread that has exited counts as having arrived at a barrier for all threads.
void release_for_exits(Play *play) {
    EACH(gate, &play->gates) {
        if (!(*gate)->count)
            continue;
        (*gate)->phase.expected = live_threads(play, *gate);
        if (is_full(*gate))
            complete_phase(play, *gate);
    }
}

// A count is of whole warps, whichever of their lanes take part.
static bool is_whole_warp(Play *play, int thread) {
    int rank = thread % play->block_threads;
    int first = thread - (rank % WARP_SIZE);
    for (int lane = first; lane < first + WARP_SIZE; lane++)
        if (lane - (thread - rank) >= play->block_threads ||
            guard_in(play, play->actors[thread].position, lane) != 1)
            return false;
    return true;
}

static bool pass_hardware_gate(Play *play, int thread, const Step *step, int64_t name,
                               int64_t count) {
    bool is_cluster = step->kind >= STEP_CLUSTER_ARRIVE;
    int block = thread / play->block_threads;
    bool is_known = is_cluster || (name >= 0 && name < NAMED_BARRIERS &&
                                   (!step->amount || (count > 0 && is_whole_warp(play, thread))));
    int64_t key = is_cluster || !is_known ? -1 : -2 - (((int64_t)block * NAMED_BARRIERS) + name);
    Gate *gate = is_known ? gate_with_key(play, key, NO_VALUE) : NULL;
    if (!gate) {
        cut_thread(play, thread, "it is not known which threads this barrier counts");
        return false;
    }
    if (step->kind == STEP_BLOCK_WAIT || step->kind == STEP_CLUSTER_WAIT)
        return wait_for_token(play, thread, gate);
    if (!gate->phase.arrived) {
        gate->first = is_cluster ? 0 : block * play->block_threads;
        gate->count = is_cluster ? play->threads : step->amount ? 0 : play->block_threads;
        gate->phase.expected = gate->count ? live_threads(play, gate) : count;
        gate->init = touch_now(play, thread);
    } else if (!is_cluster && (step->amount ? count : play->block_threads) !=
                                  (gate->count ? gate->count : gate->phase.expected)) {
        add_fault(play, (Fault){.kind = FAULT_MIXED_COUNTS}, &gate->init, touch_now(play, thread),
                  NO_VALUE);
    }
    arrive(play, thread, gate, 1);
    return true;
}

static Gate *mbarrier_at(Play *play, int thread, int64_t address) {
    Gate *gate = placement_at(play, address) ? gate_with_key(play, address, address) : NULL;
    if (!gate)
        cut_thread(play, thread, "the address of this barrier is not followed");
    return gate;
}

// All lanes of a warp may initialise one barrier with one instruction.
static bool shares_init(Play *play, int thread, const Gate *gate) {
    uint32_t position = gate->init.position;
    return thread / WARP_SIZE == gate->init.thread / WARP_SIZE &&
           position < play->actors[thread].position && guard_in(play, position, thread) == 1 &&
           value_in(values_of(play, step_at(play, position)->barrier), thread) == gate->address;
}

Gate *usable_mbarrier(Play *play, int thread, int64_t address) {
    Gate *gate = mbarrier_at(play, thread, address);
    Touch use = touch_now(play, thread);
    if (!gate)
        return NULL;
    if (address >> BLOCK_WINDOW_BITS >= play->blocks) {
        visit_block(play, use, address);
        cut_thread(play, thread, "this barrier is in no block of the cluster");
        return NULL;
    }
    if (!gate->phase.init) {
        block_at(play, thread, gate);
        return NULL;
    }
    if (!knows_over(play, thread, gate->init) && !shares_init(play, thread, gate))
        add_fault(play, (Fault){.kind = FAULT_UNREADY}, &gate->init, use, address);
    return gate;
}

static bool initialize(Play *play, int thread, int64_t address, int64_t count) {
    Gate *gate = mbarrier_at(play, thread, address);
    if (!gate)
        return false;
    gate->init = touch_now(play, thread);
    gate->phase = (Phase){.init = step_at(play, gate->init.position), .expected = count};
    gate->dropped = 0;
    wake_all(play);
    return true;
}

static bool pass_mbarrier(Play *play, int thread, const Step *step, Gate *gate, int64_t amount) {
    Phase *phase = &gate->phase;
    if (step->kind == STEP_WAIT_TOKEN)
        return wait_for_token(play, thread, gate);
    if (step->kind == STEP_WAIT_PARITY) // the other parity is that of the phase before
        return wait_for(play, thread, gate,
                        (amount & 1) == (phase->number & 1) ? gate->completed.count + 1
                        : phase->number                     ? gate->completed.count
                                                            : 0);
    if (is_full(gate) && step->kind != STEP_ATTACH) {
        if (!bytes_agree(phase))
            return block_at(play, thread, gate);
        complete_phase(play, gate);
    }
    if (step->kind == STEP_ENROL) {
        phase->expected += amount;
    } else if (step->kind == STEP_EXPECT) {
        phase->expected_bytes += amount;
        phase->expectation = step;
    } else if (step->kind == STEP_ATTACH) {
        gate->gathering[play->threads + thread] = play->actors[thread].position + 1;
    } else {
        gate->dropped += step->kind == STEP_DROP ? amount : 0;
        visit_block(play, touch_now(play, thread), gate->address);
        arrive(play, thread, gate, amount);
    }
    return true;
}

bool pass_gate(Play *play, int thread, int64_t barrier, int64_t amount) {
    const Step *step = step_at(play, play->actors[thread].position);
    if (step->kind < STEP_INIT)
        return pass_hardware_gate(play, thread, step, barrier, amount);
    if (step->amount && amount == NO_VALUE) {
        cut_thread(play, thread, "this count or parity is computed in a way that is not followed");
        return false;
    }
    if (step->kind == STEP_INIT)
        return initialize(play, thread, barrier, amount);
    Gate *gate = usable_mbarrier(play, thread, barrier);
    return gate && pass_mbarrier(play, thread, step, gate, amount);
}

// How much a stuck thread's barrier says of the cause; 0 if nothing.
static int interest_of(const Play *play, const Actor *actor) {
    const Step *step = step_at(play, actor->position);
    if (actor->state != ACTOR_BLOCKED || step->kind == STEP_WARP || is_plain_block_step(step))
        return 0;
    if (actor->gate->address != NO_VALUE && !actor->gate->phase.init)
        return 4;
    return is_full(actor->gate) ? 3 : actor->gate->phase.arrived ? 2 : 1;
}

void explain_standstill(Play *play) {
    int chosen = 0, best = 0;
    for (int thread = 0; thread < play->threads; thread++) {
        const Actor *actor = &play->actors[thread];
        int interest = actor->state == ACTOR_BLOCKED ? interest_of(play, actor) : 0;
        if (interest > best) {
            chosen = thread;
            best = interest;
        }
    }
    if (!best)
        return;
    const Actor *stuck = &play->actors[chosen];
    bool is_unready = stuck->gate->address != NO_VALUE && !stuck->gate->phase.init;
    Fault fault = {.kind = is_unready ? FAULT_UNREADY : FAULT_ENDLESS_WAIT};
    for (const Actor *actor = play->actors; actor < play->actors + play->threads; actor++)
        if (!fault.other && actor->state == ACTOR_BLOCKED && actor->position != stuck->position &&
            step_at(play, actor->position)->kind != STEP_WARP)
            fault.other = step_at(play, actor->position);
    add_fault(play, fault, NULL, touch_now(play, chosen), stuck->gate->address);
}
