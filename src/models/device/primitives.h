// The calls through which threads cooperate, as far as the analyses need to tell them apart.
// calls.h performs them. Every function here accepts a NULL call.
#pragma once

#include "engine/view.h"

typedef enum {
    PRIMITIVE_NONE,
    PRIMITIVE_BARRIER,      // __syncthreads, and those that also return a vote
    PRIMITIVE_WARP,         // __syncwarp, votes, matches and reductions
    PRIMITIVE_SHUFFLE,      // from a given lane
    PRIMITIVE_SHUFFLE_UP,   // from a lower lane
    PRIMITIVE_SHUFFLE_DOWN, // from a higher lane, or across a butterfly
    PRIMITIVE_ATOMIC,
    PRIMITIVE_SWAP, // the atomics that locks are made of
    PRIMITIVE_FENCE,
    PRIMITIVE_LOAD,
    PRIMITIVE_STORE,
    PRIMITIVE_OPAQUE, // orders memory in a way that is not modelled
} Primitive;

Primitive primitive_of(const Call *call);

// The arguments of a warp operation. Those that it does not have are without a term.
typedef struct {
    Argument mask, value, lane, width;
} WarpOperands;

WarpOperands warp_operands(const Call *call);

// Whether a warp operation orders two accesses depends on both. So a warp's label is a choice on
// these two symbols, which whoever compares labels replaces.
typedef struct {
    Term partner;     // the lane of the other thread
    Term needs_fence; // 1 if the two accesses pass a value through plain memory, and else 0
} LaneSymbols;

const LaneSymbols *lane_symbols(const Engine *engine);

Term lane_of(const Engine *engine, const Launch *launch);

// Whether every thread of the block must make this call.
bool binds_block(const Call *call);

bool is_block_group_sync(const Call *call);

bool is_block_collective(const Call *call);
bool is_block_wide_collective(const Call *call); // one that holds a barrier for the block

bool is_bulk_copy(const Call *call);
bool is_matrix_move(const Call *call); // ldmatrix or stmatrix

// The block that a CUB collective's class is specialised for. False for any other call.
bool collective_shape(const Call *call, int64_t shape[3]);

// Whether a call constructs a collective that works through the storage given as its argument.
bool collective_takes_storage(const Call *call);

// A clock of asynchronous copies, without the choices that a condition decides.
Term clock_given(Terms *terms, Term known, Term clock);
