// What a check has read of the program. The analysis sees nothing else, so if the same questions
// get the same answers after an edit, its result stands. Answers are compared by a running digest,
// in which an entity counts by the order in which it was first read, and a place by where it was
// before the edit.
#pragma once

#include "link/program.h"

typedef enum {
    READ_UNIT,
    READ_BODY, // of the entity `number`
    READ_METHODS,
    READ_DEFINITION,
    READ_MENTIONS, // of `name`, up to `number` of them
    READ_MODEL,    // of `member` in the scope `name`
    READ_WORDING,  // of `span`
} ReadingKind;

typedef struct {
    ReadingKind kind;
    uint32_t number;
    const char *name, *member;
    Location span;
    Digest seen; // all that had been read once this was answered
} Reading;

typedef struct {
    VECTOR(Reading) readings;
    Locations texts; // the bodies, and the other spans whose text was looked at
    Stamps sources;
} Trace;

// Makes a trace. One that retraces another has that as `earlier`, and a store with its sources.
typedef struct {
    Arena *arena;
    Trace trace;
    Digest seen;
    Map numbers, noted_texts;
    VECTOR(void *) entities; // by number, from 1
    const Trace *earlier;
    Store store;
    Map shifts; // by path; none for a source that is as it was
    const char *last_file;
    const void *last_shift;
} Tracer;

// Clang names a type that has no name by its place: "(lambda at /src/a.cu:3:5)".
#define NAMED_BY_PLACE " at /"

// These add to what has been seen.
void tracer_see_text(Tracer *tracer, const char *text);
void tracer_see_spelling(Tracer *tracer, const char *spelling); // which may hold such names
void tracer_see_place(Tracer *tracer, Location place);
void tracer_see_wording(Tracer *tracer, Location span, const IrWording *wording);

uint32_t tracer_number(Tracer *tracer, void *entity);
void tracer_add_source(Tracer *tracer, Stamp stamp, Bytes text);
void tracer_add_text(Tracer *tracer, Location span);
void tracer_add_reading(Tracer *tracer, Reading reading); // once it has been answered

// Keeps the text of the unit's sources, for a later run to see what an edit changed.
void trace_save_sources(const Trace *trace, const IrUnit *unit, const Store *store);

// Asks of a unit that has just been opened all that the earlier trace did. Returns whether every
// answer was the same.
bool trace_repeat(Tracer *tracer, IrUnit *unit);

// Brings a place of the earlier trace's time up to date. False if its lines have changed.
bool trace_move(const Tracer *tracer, Location *place);
