// Models of the calls that only device code makes. Each performs a call if it is of its kind.
#pragma once

#include "engine/model.h"
#include "models/device/primitives.h"

bool device_call(Engine *engine, Call *call);        // any of the following, or a built-in function
bool group_call(Engine *engine, Call *call);         // cooperative groups
bool collective_call(Engine *engine, Call *call);    // CUB
bool copy_call(Engine *engine, Call *call);          // asynchronous copies, and ldmatrix
bool scoped_atomic_call(Engine *engine, Call *call); // cuda::atomic and cuda::atomic_ref
bool asynchronous_call(Engine *engine, Call *call);  // one that operations.h describes

// The host's call that makes a tensor map; and the bytes of a box of the one at an address, or
// NULL.
bool tensor_map_call(Engine *engine, const Call *call);
Term tensor_box_bytes(Engine *engine, Term map);

// Gives a call a number as its result that differs between threads.
void give_distinct_result(Engine *engine, Call *call);

// Waits for the thread's groups of copies, and never for those that were not committed.
void wait_for_all_but(Engine *engine, const Call *call, Term groups);

Term cluster_rank(Engine *engine); // of the thread's block

// A warp operation binds the lanes in a mask, which may be NULL, or those of one tile.
void join_lanes(Engine *engine, const Call *call, Term mask);
void join_tile(Engine *engine, const Call *call, int64_t size);

// A front end's announcement of a subscript. It is named after the array, and has the subscript,
// the lower bound and the extent of each dimension. An assumed size is INT32_MAX.
bool announces_subscripts(const Call *call);
bool subscripts_call(Engine *engine, const Call *call);

// A call that may order any threads in any way: no race is reported across it.
void synchronize_opaquely(Engine *engine, const Call *call);

// The same for a call whose step says exactly what it does. A script checks across it.
void synchronize_by_step(Engine *engine, const Call *call, Step step);

// A script cannot follow the threads that get here. `name` says why: "this assembly".
void cut_script(Engine *engine, Site site, const char *name);

// As the first, for a call that orders the threads of a scope through an atomic access.
void synchronize_through(Engine *engine, const Call *call, Access access);

// The hooks of Models for device code that cannot be seen.
void device_call_unseen(Engine *engine, const Call *call);
void device_opaque_node(Engine *engine, const IrNode *node);
