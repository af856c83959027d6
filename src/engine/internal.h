// The engine's own state, which models and rules do not see. It has three lifetimes: the unit
// (Analysis), the entry point (World), and one run of host code, a kernel or an initializer (Run).
#pragma once

#include "engine/model.h"

typedef VECTOR(State) States;

typedef struct Analysis {
    struct Analysis *rehearses; // in a rehearsal, the analysis that asked for it
    const Models *models;
    Check *checks; // up to one with no rule
    Map attachments, loops;
    Map entered, notable; // the functions that have run, and those that did something with CUDA
    IrFunctions
        skipped; // callbacks, and calls past a budget: entry points unless entered elsewhere
    int64_t linked_steps, linked_rehearsal_steps; // spent in other files, but not from `main`
} Analysis;

enum {
    RECENT_OPERATIONS = 61
};

typedef struct World {
    Analysis *analysis;
    Regions regions;
    Term null;                 // the base of a pointer that is null plus something
    uint32_t epoch;            // a new one begins whenever a state is copied; see base/slots.h
    uint32_t runs, oldest_run; // kernel runs so far, and the first that has not finished
    int64_t kernel_steps_left, next_phase;
    size_t notable_calls;
    int64_t linked_steps; // spent in host code of other files
    bool is_abroad;       // such code is running, or what it has called or launched
    Map entered_files;
    uint32_t first_in_sight; // the first region that was made after the last call of unseen code
    bool globals_exposed, internals_exposed; // unseen code may have changed globals of that kind
    Regions globals, exposed;
    Map global_regions, unknown_regions, functions, operations, stand_ins, track_slots, kernel_runs;
    Term recent_operations[RECENT_OPERATIONS]; // some of `operations`, by the address of the name
    Map launch_kinds;
    Map is_forgotten;
    TermList forgotten; // facts that some path had no room for
    Map attachments, studied_loops;
    uint32_t studies; // of loops whose iterations the rules see
    VECTOR(const Track *) tracks;
} World;

// Where paths that jump wait for the executor to get there.
typedef struct {
    States states;
    size_t cleanups; // how many of the frame's cleanups a jump here leaves alone
} Exit;

// A destructor to run, or a variable to end, when a scope is left.
typedef struct {
    const IrNode *node;      // IR_DEFER or IR_DECLARE
    Term guard;              // the paths that got to it
    size_t after_destructor; // the position after the last IR_DEFER before it, or 0
} Cleanup;

typedef struct {
    const char *label;
    State state;
} Jump;

// One call of a function with a body.
typedef struct Frame {
    IrFunction *function; // NULL while a global is initialised or an algorithm's thread runs
    struct Frame *caller;
    const Site *site;   // of the call
    int depth;          // the calls that led here
    uint32_t base, end; // its slots: the return value's, and then those of its variables
    Location statement; // the one being executed
    Term guard;         // at the call
    int64_t steps_left; // the same
    bool ends_recursion;
    const Call *modelled; // in a model: the library call, where all that happens is shown
    int open_asserts;
    VECTOR(Cleanup) cleanups;
    Exit returns;
    bool has_unended; // some of those have not ended their variables
    VECTOR(Jump) gotos;
    Map loop_heads; // the labels that it has passed and that a later goto names
    size_t waiting; // states in those, and in the exits of its loops and switches
    struct OpenScope *scope;
    struct Breakable *breakable;
} Frame;

// What a region held when a kernel read a known value from it.
typedef struct {
    const Region *region;
    const struct Contents *contents;
} Sighting;

typedef VECTOR(Sighting) Sightings;

// What a kernel's run has besides.
typedef struct {
    Launch *launch;
    uint32_t number;
    const Frame *kernel_frame;
    Sightings sightings;
    size_t barriers[SCOPE_COUNT];
    Regions written;
} DeviceRun;

typedef struct Run {
    Frame *frame;
    DeviceRun *device;          // if it runs a kernel
    const Region *initializing; // if it runs a global's initializer
    struct Changes *changes;    // collects what a loop's trial changes
    int64_t steps_left;
    const Indexing *indexings;
    Map entered;    // the functions that it has called
    size_t endings; // the paths that have ended
    struct {
        Term guard, facts, both;
    } known; // remembered by state_known
} Run;

// An engine for a run that `outer` waits for. It starts with the same memory on a path with no
// conditions, and whatever it does to its state leaves that of `outer` alone.
Engine *engine_nested(Engine *outer, Run run);

// Records that a value was forgotten at the statement being executed.
void lose_precision(const Engine *engine, const char *reason);

// Neither a kernel nor a device variable's initializer is running.
bool is_host_code(const Engine *engine);

#define PUBLISH(engine, hook, ...)                                                                 \
    for (Check *listener = (engine)->world->analysis->checks;                                      \
         !(engine)->muted && !(engine)->script && listener->rule; listener++)                      \
        if (++listener->event && listener->rule->hook)                                             \
    listener->rule->hook(listening(listener, engine), ##__VA_ARGS__)

static inline Check *listening(Check *check, const Engine *engine) {
    check->engine = engine;
    return check;
}
