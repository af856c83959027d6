// The engine as analyses and rules see it. It executes one entry point symbolically, host and
// device code alike, and publishes events (events.h). Nothing here changes what the program is
// taken to do, so rules cannot affect each other through it.
#pragma once

#include "base/slots.h"
#include "engine/options.h"
#include "engine/script.h"

// Everything that depends on the path taken. There is one current state: it forks at a branch and
// the two halves merge into guarded values at the join, so cost does not follow the number of
// paths.
typedef struct {
    Term guard; // the branches that lead here; the constant 0 once the path has ended
    Term facts; // what asserts and exits have established
    // In device code, labels for the last barrier of at least each scope. Two accesses have no such
    // barrier between them when their labels are equal.
    Term phases[SCOPE_COUNT];
    Term clocks[CLOCK_COUNT];
    Slots variables; // the scalars whose address is never taken
    Slots memory;    // by region
    Slots tracks;
} State;

// One run: of an entry point's host code, of a kernel, or of a global's initializer. The last two
// each get an Engine of their own, which starts as a copy of the one that needs them.
struct Engine {
    Arena *arena; // lasts for this entry point
    Terms *terms;
    IrUnit *unit;
    const AnalysisOptions *options;
    IrFunction *entry;
    Strings *other_files;   // those whose code this entry point runs; it lasts as long as the unit
    const Regions *regions; // all that were made so far, by id
    Term zero, one;
    Term unset; // a pointer that was never given a value

    State state;
    const Launch *launch; // the one whose device code is running; NULL in host code
    Script *script;       // if that code is run for a script, when no event is published
    // Above 0 during trial runs of a loop, which only look for what it changes. Effects happen as
    // usual, on a state that may be thrown away, and no event is published.
    int muted;
    int loop_depth; // the loops around the current point, in callers too

    // The engine's own; see internal.h.
    struct Run *run;
    struct World *world;
};

// The file that the running code was compiled in, which may be another than the unit's.
const Job *running_job(const Engine *engine);

// Zeroed storage that a module keeps for this entry point, for the whole unit, or for one run of a
// kernel, under an address of its own.
void *engine_attachment(const Engine *engine, const void *key, size_t size);
void *unit_attachment(const Engine *engine, const void *key, size_t size);
void *run_attachment(const Engine *engine, const Launch *launch, const void *key, size_t size);

// Whether to apply a heuristic: a judgement of what code is likely to mean, which no proof backs.
// The comment where it is used gives its reason. The fixtures that name it show both of its sides,
// and the tests switch it off to see that they notice.
bool heuristic(const Engine *engine, const char *name);

// The one way to give up on something. The gap belongs to the kernel, the device lambda or else the
// function that holds the site. The reason is a clause; the cure is a constant text, or NULL.
void record_gap(const Engine *engine, GapKind kind, Site site, const char *cure,
                const char *reason_format, ...) __attribute__((format(printf, 5, 6)));

// Runs a function's host code with unknown arguments, on an engine of its own whose events only
// `observer` gets, with `state`. It records no gaps, and does not count as checking the function.
void engine_rehearse(const Engine *engine, IrFunction *function, const Rule *observer, void *state);

// The current path

static inline bool state_is_live(const State *state) {
    return !term_is(state->guard, 0);
}

Term state_known(const Engine *engine);                // the guard and the facts
const TermList *forgotten_facts(const Engine *engine); // of any path so far
Verdict state_decide(const Engine *engine, Term condition);
Range state_range(const Engine *engine, Term term);
Term state_simplify(const Engine *engine, Term term);

// A track is path-dependent data of a model's or a rule's own, such as the work pending on a
// stream. Its values are immutable and start as NULL; `merge` makes the value that is `left` where
// `selector` holds and `right` elsewhere. A Track is identified by its address.
typedef struct {
    const void *(*merge)(Engine *engine, Term selector, const void *left, const void *right);
} Track;

// `region` gives each region a value of its own, and may be NULL.
const void *track_get(const Engine *engine, const Track *track, const Region *region);

// How a rule sets a track of its own, during one of its hooks.
void track_set_own(Check *check, const Track *track, const Region *region, const void *value);

// A `merge` for tracks whose values are terms, with NULL for 0.
const void *track_merge_terms(Engine *engine, Term selector, const void *left, const void *right);

// Pointers and memory

// What a pointer may point to on the current path. There is always at least one target.
void pointer_targets(const Engine *engine, Term pointer, Targets *targets);

// The region, if a pointer can point into only one; else NULL. `offset` may be NULL.
const Region *pointer_region(const Engine *engine, Term pointer, Term *offset);

// The space, if all that a pointer may point to is in the same one; else SPACE_UNKNOWN.
Space pointer_space(const Engine *engine, Term pointer);

Term global_address(const Engine *engine, IrVariable *variable);

// The scalar at an address. What was never written is `engine->unset` if it is a pointer, and an
// opaque value otherwise.
Value memory_peek(const Engine *engine, Term address, const IrType *type);

// If a number was loaded from unknown memory, the one that lay `distance` bytes after it at that
// time; else NULL.
Term memory_loaded_beside(const Engine *engine, Term loaded, int64_t distance, const IrType *type);

// The regions that a pointer reaches, through any chain of stored pointers.
Regions memory_reach(const Engine *engine, Term pointer);

// Whether a region exists on this path, and neither a variable nor any of the `held` pointers
// (which may be NULL) leads to it. What globals and unknown memory lead to is marked as escaped
// instead.
bool memory_is_unreachable(const Engine *engine, const Region *region, const TermList *held);

// Whether unseen code has run since a region was made, and since it escaped if it has.
bool region_precedes_unseen_code(const Engine *engine, const Region *region);

// The bytes that may have been written, as one range; it is empty (low > high) if none were.
Range memory_written(const Engine *engine, const Region *region);

// The condition under which a region's life has ended; and where, if `site` is not NULL. A variable
// that went out of scope gives its declaration.
Term memory_released(const Engine *engine, const Region *region, Site *site);

// Threads

Term thread_rank(const Engine *engine, const Launch *launch); // within its block
Term thread_count(const Engine *engine, const Launch *launch);

// Whether two threads of a scope each have their own value of a symbol; and whether they share
// every symbol of a term.
bool is_private(const Symbol *symbol, Scope scope);
bool is_uniform(Term term, Scope scope);
