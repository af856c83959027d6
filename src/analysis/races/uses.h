// The accesses of a kernel's run that can take part in a race, region by region.
#pragma once

#include "analysis/threads/pair.h"

// An access to shared or global memory, with what the search asks about it many times.
typedef struct {
    const Access *access;
    size_t position; // among the run's accesses
    Term known;      // what holds when it happens
    Term offset;
    Term guard; // the access's, in an early round of each loop that a thread may leave at any time
    Term labels[SCOPE_COUNT];
    Valuation divisors; // the unknowns that have been given a value in these terms
    int64_t bytes;
    int64_t slots;     // the threads that its array has room for, if the block is not known; or 0
    Range span;        // the bytes that it may touch
    bool is_locked;    // it lies between the taking and the release of a lock
    bool has_ticket;   // the result of an atomic may have chosen the block that makes it
    bool moves_tile;   // it is an asynchronous copy, or a load or store of a matrix
    bool is_explained; // a race that was found already has the same cause
} Use;

// One region's uses, in program order.
typedef VECTOR(Use) Uses;
typedef VECTOR(Uses) RegionUses;

// Leaves out the regions that the kernel does not write.
RegionUses uses_by_region(const Engine *engine, const KernelRun *run);

// Whether the value of a plain read is seen to be used, but only in code that `reader` skips.
bool is_dropped_by(const Engine *engine, const Access *read, const Thread *reader);

static inline bool is_in_shared_memory(const Access *access) {
    return access->target.region && access->target.region->space == SPACE_SHARED;
}

// Whether all threads read one element of a shared table, whose index is in shared memory too.
static inline bool is_common_lookup(const Use *use) {
    unsigned shared_data = DEPENDS_LOADED | DEPENDS_PER_BLOCK;
    return use->access->kind == ACCESS_READ && is_in_shared_memory(use->access) &&
           (use->offset->depends & shared_data) == shared_data &&
           is_uniform(use->offset, SCOPE_BLOCK);
}

// Whether a loop stores one value to many cells, which it shares out among the threads.
static inline bool is_fill(const Use *use) {
    Term stored = use->access->stored.term;
    return stored && is_uniform(stored, SCOPE_BLOCK) && use->access->in_loop &&
           (use->offset->depends & DEPENDS_THREAD);
}

static inline bool is_plain(const Access *access, AccessKind kind) {
    return access->kind == kind && !access->is_atomic;
}
