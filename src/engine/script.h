// A kernel that copies asynchronously, or has barriers of its own making, runs
// once more, for the first block or cluster, with small values for its unknown sizes and with its
// loops unrolled. That leaves a script, which says in program order what the threads do to shared
// memory and to each other. analysis/play plays it, thread by thread.
#pragma once

#include "engine/events.h"
#include "solver/valuation.h"

// An address in shared memory has the rank of its block above these bits, as on the GPU.
enum {
    BLOCK_WINDOW_BITS = 24
};

// The lines in which a thread's asynchronous operations stand. Each has groups of its own.
typedef enum {
    QUEUE_NONE,
    QUEUE_COPIES,   // cp.async
    QUEUE_BULK,     // cp.async.bulk from shared memory
    QUEUE_PRODUCTS, // wgmma, which a whole warpgroup issues
    QUEUE_TENSOR,   // tcgen05, which only a barrier can wait for
    QUEUE_FENCES,   // a proxy fence is a commit here and a wait for it
    QUEUE_COUNT,
} AsyncQueue;

typedef enum {
    STEP_ACCESS, // to `amount` bytes at `address`, which is over when `queue` or `barrier` says so
    STEP_WARP,   // the lanes that get here wait for each other
    STEP_BEGIN_RESULT, // an operation in `queue` will write the thread's own variable at `address`
    STEP_USE_RESULT,   // the thread reads that
    STEP_TRAP,         // the program ends
    // The rest order threads, so a loop that holds one cannot be skipped.
    STEP_COMMIT,       // closes a group of `queue`
    STEP_WAIT_GROUPS,  // for all but the latest `amount` groups of `queue`
    STEP_BLOCK_ARRIVE, // at the named barrier `barrier`, which counts `amount` threads or else all
    STEP_BLOCK_WAIT,   // for the phase that it arrived in
    STEP_CLUSTER_ARRIVE, // the same for the cluster's barrier
    STEP_CLUSTER_WAIT,
    STEP_INIT,        // of the mbarrier at `barrier`, for `amount` arrivals
    STEP_ENROL,       // adds `amount` to that count
    STEP_EXPECT,      // `amount` bytes in the current phase
    STEP_ARRIVE,      // `amount` times
    STEP_DROP,        // the same, and later phases expect that many fewer
    STEP_ATTACH,      // the current phase also waits for the thread's operations so far
    STEP_WAIT_TOKEN,  // for the phase that the thread last arrived in
    STEP_WAIT_PARITY, // for a phase whose parity is `amount`
    STEP_CUT,         // what the thread does from here on is not known
} StepKind;

typedef struct {
    StepKind kind;
    Site site;
    Term address, barrier, amount;
    Term blocks; // a mask of the blocks in each of which it happens; NULL for the one it addresses
    AsyncQueue queue;
    unsigned access_kind; // an AccessKind, or 0
    bool is_async_proxy;  // it sees plain writes only after a proxy fence
    bool counts_bytes;    // towards those that `barrier` expects
    bool is_larger;       // only the first bytes of the access are known
    const Access *access; // if the program makes it directly
    const char *reason;   // for STEP_CUT, as a clause
    Term guard, facts;    // set when it is added
} Step;

bool mentions_shared(Term term); // the address of an array in shared memory

// Whether a step is a half of `__syncthreads`.
static inline bool is_plain_block_step(const Step *step) {
    return (step->kind == STEP_BLOCK_ARRIVE || step->kind == STEP_BLOCK_WAIT) && !step->amount &&
           term_is(step->barrier, 0);
}

typedef struct Script {
    bool has_guessed_shape; // of its block or its grid
    bool has_sizes;         // the launch's numbers got their values before it began
    int64_t block;          // the index along x of the one that it is for, if that is not the first
    const Launch *launch; // with a constant block and cluster, and a block index within the cluster
    VECTOR(Step) steps;
    Valuation sample;            // the values that were chosen for unknowns
    bool has_exact_sync;         // it has a barrier that the search for races does not follow
    bool is_unfinished;          // a loop is cut short
    const Site *skipped;         // a loop whose later accesses are left out, or NULL
    const struct Script *second; // for smaller sizes or a later block, to show what this one cannot

    // While it is written
    bool needs_sizes;       // a loop's count was lost, and it must be begun again
    int most_rounds;        // 1 + those of its longest counted loop that orders threads; or 0
    uint32_t first_term;    // the id of the first that was made for it
    uint32_t leap_term;     // and of the first after a loop whose rest is left out; or 0
    size_t leap_step;       // the first after that loop
    size_t accesses, polls; // so far, in trials too; a poll is a volatile or an atomic access
    Map results;            // the addresses of STEP_BEGIN_RESULT
} Script;
