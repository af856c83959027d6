// What the files of the play share. All threads follow one script, so a step's position in it names
// an event of any thread, and a thread's knowledge is a vector clock of such positions.
#pragma once

#include "analysis/play/faults.h"

#define NO_VALUE INT64_MIN

// For each thread, the position before which its steps are known to have happened. Then the same
// for the completion of its asynchronous operations, and then each gate's completed phases. A clock
// does not change once a thread holds it, so threads share them.
typedef const uint32_t *Knowledge;

// An access as a cell remembers it.
typedef struct {
    uint32_t position;
    uint16_t thread, gate; // the gate whose phase completes it, if its step has a barrier
    uint16_t phase;
    uint8_t bytes; // a bit for each of the cell's; none if there is no access
} Touch;

typedef struct {
    Touch touch;
    int64_t address;
} Visit;

typedef struct {
    uint32_t position, covered; // a wait, and the position before which it completes all
} GroupWait;

typedef struct {
    VECTOR(uint32_t) commits;
    VECTOR(GroupWait) waits;
} Groups;

typedef struct {
    uint32_t position;
    enum {
        ACTOR_READY,
        ACTOR_BLOCKED,
        ACTOR_CUT,
        ACTOR_DONE,
    } state;
    Knowledge seen;
    uint32_t warp_position; // all lanes of its warp have got that far
    uint32_t started;       // a bit for each block that it knows to be running
    Groups queues[QUEUE_COUNT];
    VECTOR(uint32_t) results; // the latest STEP_BEGIN_RESULT for each address
    const Step *last_wait;
    struct Gate *gate; // that it is blocked at, or last waited at
    Visit last_store;  // in bulk
} Actor;

// An mbarrier, a named barrier or the cluster's.
typedef struct Gate {
    uint16_t number;
    int64_t address;  // NO_VALUE unless it is an mbarrier
    int first, count; // the threads that it counts if it is told no number; or none
    Phase phase;
    int64_t dropped;
    Touch init;          // or the first arrival of a named barrier's phase
    uint32_t *gathering; // what the arrivals of this phase knew
    Knowledge last_gathered;
    VECTOR(Knowledge) completed;
    uint32_t *tokens;  // by thread: 1 + the phase of its last arrival
    int64_t filled_at; // when its last arrival came, while it still waits for bytes
} Gate;

// Where an array lies in each block's shared memory.
typedef struct {
    const Region *region;
    int64_t start, size;
} Placement;

// A term's value in each thread.
typedef struct {
    const int64_t *each;
    int64_t plus;
} Values;

typedef struct {
    const Engine *engine;
    Arena *arena; // for the play alone
    const Script *script;
    Faults *faults;
    int block_threads, blocks, threads;
    Actor *actors;
    int64_t work;
    bool has_guessed;          // at an address
    const Step *cut, *skipped; // the first step that stopped a thread, and that was not checked
    const char *cut_reason;
    // values.c
    Valuation valuation;
    Map values, guesses;
    Values *guards; // by position
    VECTOR(Placement) placements;
    int64_t lowest_static;
    // knowledge.c
    size_t width;
    Map joins;
    // gates.c
    Map gate_at;
    VECTOR(Gate *) gates;
    // cells.c
    struct Cell **pages;
    Visit *visits; // by block and thread: the last access to that block from outside it
} Play;

static inline const Step *step_at(const Play *play, uint32_t position) {
    return &play->script->steps.items[position];
}

static inline int64_t value_in(Values values, int thread) {
    return values.each[thread] == NO_VALUE ? NO_VALUE : values.each[thread] + values.plus;
}

// play.c
void cut_thread(Play *play, int thread, const char *reason);
void wake_all(Play *play);
// Fills in what every fault says of its second thread, and drops one that says nothing new.
void add_fault(Play *play, Fault fault, const Touch *first, Touch second, int64_t address);

// values.c
void values_begin(Play *play);
Values values_of(Play *play, Term term);                             // NULL has no value
int64_t address_for_zero_data(Play *play, Term address, int thread); // if all that is loaded is 0
int64_t guard_in(Play *play, uint32_t position, int thread);
Thread thread_numbered(const Play *play, int thread);
const Placement *placement_at(const Play *play, int64_t address); // or NULL

// knowledge.c
uint32_t *knowledge_create(Play *play);
void knowledge_add(Play *play, uint32_t *target, Knowledge source);
Knowledge knowledge_join(Play *play, Knowledge left, Knowledge right);
void commit_group(Play *play, int thread, AsyncQueue queue);
void wait_for_groups(Play *play, int thread, AsyncQueue queue, int64_t left);
bool knows_step(const Play *play, int knower, int thread, uint32_t position);
// The first wait of a thread that covers its step at a position, or NULL.
const GroupWait *covering_wait(const Play *play, int thread, AsyncQueue queue, uint32_t position);
bool knows_over(const Play *play, int knower, Touch touch); // that the access has completed

// gates.c
// The mbarrier at an address. NULL, with the thread stopped or blocked, if it cannot be used now.
Gate *usable_mbarrier(Play *play, int thread, int64_t address);
// Performs a step at a barrier. False if the thread cannot go on.
bool pass_gate(Play *play, int thread, int64_t barrier, int64_t amount);
bool settle_a_gate(Play *play); // lets one phase's bytes come in; false if none can
void release_for_exits(Play *play);
void explain_standstill(Play *play);

// cells.c
bool perform_access(Play *play, int thread, int64_t address, int64_t bytes, int64_t barrier);
// Notes a use of another block's memory. False if there is no such block.
bool visit_block(Play *play, Touch touch, int64_t address);
void pass_result(Play *play, int thread); // performs a step that begins or uses one
void check_exits(Play *play);
