// What the engine tells the rules. Each event is published with the engine's state as it is just
// before the event takes effect, so a rule can ask view.h about it.
#pragma once

#include "engine/region.h"

// The threads that a barrier binds.
typedef enum {
    SCOPE_WARP, // or a part of one
    SCOPE_BLOCK,
    SCOPE_GRID,
    SCOPE_COUNT,
} Scope;

// A thread's asynchronous copies are numbered by the group that they are committed in. Each clock
// holds the first number that has not yet got that far, as a choice among constants.
typedef enum {
    CLOCK_COMMITTED,
    CLOCK_COMPLETED,    // the thread has waited for them
    CLOCK_SEEN_BY_WARP, // and has then passed a barrier
    CLOCK_SEEN_BY_BLOCK,
    CLOCK_COUNT,
} CopyClock;

typedef struct Launch Launch;

// A call of a function. Rules see the calls of library functions and of functions with no body, and
// the user's own functions too.
typedef struct Call {
    const IrNode *node; // NULL if a model made the call
    IrFunction *function;
    Site site;
    Value result_address; // where a returned record is built
    Value self;
    const Value *arguments;        // without those two
    IrNode *const *argument_nodes; // parallel to `arguments`, or NULL with `node`
    size_t count;
    const struct Call
        *modelled; // for a model in C++ or an intrinsic: the library call that it serves
    bool in_assert;
    bool ends_recursion; // the engine has forgotten its integers, and goes no deeper
    bool is_unresolved;  // by its return: the user's code, and not run (no body, or past a budget)
    Value result;        // set by whatever performs the call
} Call;

typedef enum {
    ACCESS_READ = 1,
    ACCESS_WRITE = 2,
    ACCESS_UPDATE = ACCESS_READ | ACCESS_WRITE, // `+=`, and most atomics
} AccessKind;

// Who touches the memory, and so which spaces are right.
typedef enum {
    SIDE_HOST,
    SIDE_DEVICE,
    SIDE_EITHER, // a copy, or a library that looks the pointer up
} Side;

// The subscripts that a run has evaluated, the latest first. An offset alone does not tell
// `a[2][3]` from `a[3][0]`.
typedef struct Indexing {
    const IrNode *node; // an IR_INDEX
    Term pointer, index;
    const struct Indexing *previous;
} Indexing;

// A read or a write of one of a pointer's targets, by the program or by a library call on its
// behalf. A kernel's accesses are published together after it has run and before its writes take
// effect, so `guard`, and not the current state, says when each happens.
typedef struct {
    AccessKind kind;
    Side side;
    Site site;
    Value pointer;
    Target target;
    bool is_only_target;
    Value bytes;        // no term if unknown
    const IrType *type; // what is read or written; NULL for plain bytes
    Value stored;       // by a write of a scalar
    const IrNode *node; // the address expression, or NULL
    const Call *call;   // the library call that does it, or NULL
    Term guard;         // the branches that lead here, and the target's `when`
    Term facts;
    const Indexing *indexings; // those of `node` are among the first
    // Device code only
    const Launch *launch;
    Term phases[SCOPE_COUNT];
    Term clocks[CLOCK_COUNT];
    bool is_asynchronous; // it begins here, and ends when its group is waited for
    bool is_atomic;
    Scope atomic_scope;
    bool is_volatile;
    bool in_loop; // of the kernel
} Access;

// Whether an access reaches its target whatever the opaque values are.
bool access_is_certain(const Access *access);

typedef enum {
    DIRECTION_INFERRED, // cudaMemcpyDefault, or not known
    DIRECTION_HOST_TO_HOST,
    DIRECTION_HOST_TO_DEVICE,
    DIRECTION_DEVICE_TO_HOST,
    DIRECTION_DEVICE_TO_DEVICE,
} Direction;

// An argument of a call that matters to an event.
typedef struct {
    Value value;
    const IrNode *node; // or NULL
} Argument;

// A call's argument; one with no term if the call has too few.
Argument call_argument(const Call *call, size_t index);

// The type that an argument pointed to before any casts, or NULL for void and for no node.
IrType *argument_pointee(Argument argument);

// A copy, or a fill if it has no source. Its accesses are published after it.
typedef struct {
    const Call *call;
    Argument target, source;
    Argument bytes;                            // of one row, if there are rows
    Argument rows, target_pitch, source_pitch; // for two dimensions
    Argument fill;                             // the byte value
    Argument kind;                             // the argument that states the direction
    Direction direction;
    Side side; // SIDE_HOST for memcpy and memset
} Transfer;

typedef struct {
    const Call *call;
    const Region *region;
    Argument bytes;  // the size; for a pitched allocation, the width
    Argument holder; // where the pointer is written, unless the call returns it
} Allocation;

typedef struct {
    const Call *call;
    Argument pointer;
    const char *family;
} Release;

// Arithmetic whose true result does not fit its type, for constants or for some thread, block or
// iteration in range (guards are not considered).
typedef struct {
    Site site;
    const IrNode *node;
    Term exact;
    Value result;
} Overflow;

// A subscript, or a number that is added to a pointer. It is published only if the ranges of its
// unknowns let it pass 32 bits.
typedef struct {
    Site site;
    const IrNode *base, *node; // the pointer's expression, or NULL; and the number's
    Value index;
    Term pointer, address; // before and after
    int64_t element_size;
} Offset;

typedef struct {
    Scope scope;
    Site site;
    Term guard, facts;
    Term exited; // the threads that have returned from the kernel by now
    const Call *call;
} Barrier;

// A test of the order of two integers, as it was before folding, which hides one that cannot fail.
typedef struct {
    const IrNode *node;
    Value operands[2];
    Term guard;
} Comparison;

// A Fortran subscript, as an access to one dimension of its array.
typedef struct {
    Access access;
    Term lower;
    size_t dimension;
} Subscript;

// A point where a thread may wait for others, or let them go on, in a way that is not modelled.
typedef struct {
    size_t position; // how many of the run's accesses come before it
    Term phases[SCOPE_COUNT];
    bool in_loop;
    const Region *signal; // the memory that it works through, if that is known
    bool is_within_block; // it cannot order two blocks
    bool is_scripted;     // a script shows what it does for shared memory
    // For the gap that it may cause
    Site site;
    GapKind gap;
    const char *name; // "this assembly"
} Handoff;

typedef VECTOR(Handoff) Handoffs;

// A point where a thread waits for the grid before its own, or lets the next one start.
typedef struct {
    size_t position; // how many of the run's accesses come before it
    Site site;
    Term guard, phase; // the block's label
} GridWait;

// What one symbolic thread did, in program order.
typedef struct {
    VECTOR(Access) accesses; // of its own variables, only those that might be wrong
    VECTOR(Barrier) barriers;
    VECTOR(Comparison) comparisons;
    VECTOR(Subscript) subscripts;
    VECTOR(Access) unwritten_reads; // the first few, of its own arrays
    VECTOR(Access) fetches; // from textures; the pointer is the object, or the reference's address
    Handoffs handoffs;
    int host_loops;     // around the launch
    bool has_handshake; // some call may order threads in a way that barriers do not show
    bool has_fence;
    bool has_copies;  // asynchronous ones
    int copy_steps;   // the commits of asynchronous copies and the waits for them so far, in trials
                      // too
    size_t orderings; // the steps so far that order threads (script.h), in trials too
    bool has_exact_sync; // one of them is of a kind that only a script shows
    bool uses_cluster;
    bool moves_matrices;         // its warps load or store whole matrices in shared memory
    bool has_fragments;          // some by `wmma`, which only a script shows
    const struct Script *script; // NULL unless it needs one and could be given one
    VECTOR(GridWait) grid_waits, triggers; // of programmatic dependent launch
    bool is_complete; // nothing was skipped: no unseen function was called, no budget ran out
    Map attachments;  // for rules that share work on one run, keyed by an address of their own
} KernelRun;

struct Launch {
    const IrNode *node; // IR_LAUNCH, or the call that launches; NULL if assumed
    IrFunction *kernel; // NULL if it is not known
    Site site;
    Value grid[3], block[3], shared_bytes, stream;
    const Value *arguments;
    IrNode *const *argument_nodes; // or NULL
    size_t count;
    bool is_assumed; // nothing here launches the kernel, so the configuration is opaque
    bool is_library; // an algorithm runs the user's functor, with a configuration of its own
    bool is_queued;  // and may return before the kernel has finished
    // A library with no model was given the functor, and one call stands for whatever it does. If
    // that may be on either side, so are the accesses.
    bool is_supposed, may_be_on_host;
    // If the block is an unknown member, the threads that it last had at a launch; or 0.
    int64_t earlier_threads;
    Verdict is_cooperative;
    bool may_start_early; // before the kernel ahead of it in its stream has finished
    Term cluster[3]; // blocks along each axis; NULL if there are no clusters, or that is not known
    Term addresses;  // the array that the arguments were read through, or NULL
    // From the run; `run` is NULL before it, and if the kernel has no body here.
    Term thread[3], block_index[3]; // free symbols, or 0 along an axis of extent 1
    Term in_range;                  // what bounds them, beyond their ranges
    const Region *dynamic_shared;   // every extern __shared__ array, if one is used
    KernelRun *run;
    bool is_repeat; // the same run, with the same terms, has been published before
};

// A launch in another file of the project. What only the kernel decides is found when that is
// checked.
static inline bool is_imported_launch(const Launch *launch) {
    return launch->site.function && launch->site.function->is_imported;
}

// A `!$cuf kernel do` loop, or a C++ library's parallel loop. It is configured as a library's
// launch is, and runs as the user's do.
static inline bool is_loop_launch(const Launch *launch) {
    return launch && launch->kernel && launch->kernel->loops;
}

// A library's function makes the launch, which the source therefore does not show.
static inline bool is_hidden_launch(const Launch *launch) {
    return launch && launch->is_library && (!launch->node || launch->node->kind != IR_LAUNCH);
}

struct Work;

// One rule at work on one entry point.
typedef struct Check {
    const Engine *engine; // the run that the event at hand comes from
    const struct RuleInfo *info;
    const struct Rule *rule;
    struct Reports *reports;
    uint64_t event; // counts the events so far, for all rules alike
    void *state;    // `state_size` zeroed bytes
} Check;

// Every hook is optional. Rules must not depend on each other's order.
typedef struct Rule {
    size_t state_size;
    void (*on_unit)(Check *check); // once, after all entry points, on an engine with no entry
    void (*on_call)(Check *check, const Call *call);
    void (*on_return)(Check *check, const Call *call); // after the call, with its result
    void (*on_access)(Check *check, const Access *access);
    void (*on_allocate)(Check *check, const Allocation *allocation);
    void (*on_release)(Check *check, const Release *release);
    void (*on_transfer)(Check *check, const Transfer *transfer);
    void (*on_overflow)(Check *check, const Overflow *overflow);
    void (*on_offset)(Check *check, const Offset *offset);
    void (*on_launch)(Check *check, const Launch *launch);  // before the kernel runs
    void (*on_kernel)(Check *check, const Launch *launch);  // after, and after its accesses
    void (*on_work)(Check *check, const struct Work *work); // queued on a stream; models/streams
    void (*on_finish)(Check *check); // at the entry point's end, even if no path gets there
} Rule;
