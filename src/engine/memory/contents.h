// The bytes of one region: scalars at known offsets, and fills for the rest. A fill is a term that
// says what kind of bytes are there: 0, `engine->unset`, a version symbol that names unknown bytes,
// or a choice of those.
#pragma once

#include "engine/memory/state.h"

// The bytes that a write may touch: those in `bytes` that are among the first `size` after
// `residue`, modulo `stride`. A stride of 0 means all of them.
typedef struct {
    Range bytes;
    int64_t stride, residue, size;
} Footprint;

typedef struct {
    int64_t offset, size;
    const IrType *type; // NULL for a fill
    Value value;
    int64_t shift; // how far a fill has been moved by copies
} Cell;

// A scalar written at a symbolic offset. After its loop the offset is dropped, and a pointer there
// is then taken as typical of every element.
typedef struct {
    Term offset;
    Footprint footprint;
    Value value;
} Pattern;

typedef struct Contents {
    uint32_t epoch;
    VECTOR(Cell) cells; // in order, and apart
    VECTOR(Pattern) patterns;
    Term background; // the fill wherever there is no cell
    Term version;    // names all of it as it is now; made when first needed
    Range written;
    Term released;
    const Site *release;
} Contents;

// A change to memory, as loops and kernels collect them.
typedef struct Change {
    const Region *region;
    Footprint footprint;
    const IrType *type; // of a scalar at a known offset
    bool is_release;
} Change;

typedef struct Changes {
    VECTOR(Change) list;
} Changes;

// What this layer keeps about a region, whatever the path.
typedef struct Upkeep {
    const Contents *initial;
    Regions aliases;       // if it stands for a pointer that was lost, what that may point into
    uint32_t unseen_calls; // those before it escaped
    bool is_read;          // since unseen code last changed it
    bool is_private;       // a device variable that code in other files has no way to change
    uint32_t written_in;   // the last kernel run that wrote it, or the one whose variable it is
    Range own_writes; // of a thread's variable: covers those so far in program order, on any path
    bool has_own_writes;
    Changes *device_writes;
    Term device_version; // names what it holds now, as a running kernel sees it
    uint64_t version_moment;
} Upkeep;

Footprint footprint_of(Engine *engine, Term offset, Term bytes);
bool footprints_meet(Footprint left, Footprint right);

Term fill_unknown(Engine *engine);
Value fill_read(Engine *engine, Term fill, Term offset, const IrType *type);

Contents *contents_create(const Engine *engine, Term background);
Contents *contents_copy(Engine *engine, const Contents *contents);
const Contents *contents_merge(Engine *engine, Term selector, const Contents *left,
                               const Contents *right);

Value contents_read(Engine *engine, const Contents *contents, Term offset, const IrType *type);
const Cell *contents_cell(const Contents *contents, int64_t offset); // the one holding that byte
void contents_put(Engine *engine, Contents *contents, Cell cell);
void contents_forget(Engine *engine, Contents *contents, Footprint footprint);
void contents_add_pattern(Engine *engine, Contents *contents, Pattern pattern);

bool contents_is_unknown(const Contents *contents); // written, and nothing more is known

// Whether a footprint holds anything that is known.
bool contents_knows(const Contents *contents, Footprint footprint);

// Copies the bytes from `first` on, as many as `count`, moving them by `distance`.
void contents_transfer(Engine *engine, Contents *target, const Contents *source, int64_t first,
                       int64_t count, int64_t distance, const IrNode *cause);

// memory.c: the contents in a state.
const Contents *contents_in(const Engine *engine, const State *state, const Region *region);
Contents *contents_to_change(Engine *engine, const Region *region);
void memory_apply(Engine *engine, Change change); // makes what it changed unknown
// Keeps the pointers that a region has at symbolic offsets in `trial`, as typical of its elements.
// The regions from `first_region` on were made there, and now stand for many.
void memory_keep_typical(Engine *engine, const Region *region, const State *entry,
                         const State *trial, size_t first_region);
// Keeps a number from before `first_term`, if it is all that the trial's `changes` put in elements
// that were unwritten at `entry`. Each element that may be read then holds it.
void memory_keep_filling(Engine *engine, const Region *region, const State *entry,
                         const State *trial, const Changes *changes, uint32_t first_term);

bool is_contended(const Engine *engine, const Region *region); // other threads may be writing it

// Starts a change. Returns the contents to make it in, or NULL if it takes effect after the kernel.
Contents *begin_change(Engine *engine, Change change);

// escape.c
void forget_region(Engine *engine, const Region *region);
void escape_contents(Engine *engine, Term pointer); // the pointers stored there are lost to sight
void memory_expose_globals(Engine *engine, bool internal_too);
// As `memory_expose`, for a pointer to a `type`, which may be NULL. If that is one member of a
// caller's object, the other members keep their values.
void memory_expose_object(Engine *engine, Term pointer, const IrType *type);

// An unknown pointer that may point into any region that `aliases` mentions.
Term pointer_lost(Engine *engine, Term identity, Term aliases, const IrType *type);

// Code that is not followed runs now, and may know a way to all that has escaped so far.
void memory_note_unseen_call(Engine *engine);

// In host code, one of the regions that a term mentions, if one function allocated them all; else
// NULL. A pointer that is lost among them keeps their space.
const Region *common_source(const Engine *engine, Term pointers);
