// What goes wrong when a kernel's script (engine/script.h) is played. The play happens once for a
// launch, and each rule reports the faults of its own kinds.
#pragma once

#include "analysis/threads/sample.h"

typedef enum {
    FAULT_RACE,          // nothing orders the first access, or its completion, before the second
    FAULT_UNFENCED,      // the second goes through the asynchronous proxy, and the first does not
    FAULT_EARLY_RESULT,  // the second reads a variable that the first may still write
    FAULT_UNREADY,       // the second uses an mbarrier whose initialisation, the first, it may miss
    FAULT_ENDLESS_WAIT,  // the second waits for a phase that never completes
    FAULT_MIXED_COUNTS,  // the two give one phase of a named barrier different counts
    FAULT_NO_SUCH_BLOCK, // the second addresses a block that the cluster does not have
    FAULT_BEFORE_START,  // or one that may not have started
    FAULT_AFTER_EXIT,    // or one that may have exited
    FAULT_EXIT_IN_FLIGHT, // the second is a bulk store that may outlast its own block
} FaultKind;

// The present phase of a barrier. Each step is the latest of its kind, or NULL.
typedef struct {
    const Step *init, *arrival, *expectation, *copy;
    int64_t number; // how many phases have completed
    int64_t expected, arrived;
    int64_t expected_bytes, copied_bytes;
    bool has_unsized_copy;
} Phase;

typedef struct {
    FaultKind kind;
    const Step *steps[2]; // the first may be NULL
    Thread threads[2];
    const Region *region; // or NULL for a barrier that is not in memory
    int64_t offset;       // in that region
    int64_t block;        // the rank of the one whose memory it is
    const Step *wait;     // the last that the second thread passed, or NULL
    const Step *other;    // a fence that comes too late, or where other threads are stuck; or NULL
    Phase phase;          // of the barrier that the second thread waits at, or last waited at
    bool is_certain;      // no value was chosen for an unknown or for data
    bool is_awaited; // the first thread has waited for its operation, but the second cannot know
} Fault;

typedef struct {
    VECTOR(Fault) list;
    bool is_exact; // no value was chosen for an unknown
    const Valuation *sample;
    bool has_cluster;
} Faults;

// Empty if the launch has no script. What the play leaves out is recorded as a gap.
const Faults *kernel_faults(const Engine *engine, const Launch *launch);

// Whether the bytes that a phase expects and those that its copies bring can be the same.
static inline bool bytes_agree(const Phase *phase) {
    return phase->has_unsized_copy ? phase->copied_bytes < phase->expected_bytes
                                   : phase->copied_bytes == phase->expected_bytes;
}
