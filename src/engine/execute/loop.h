// What the parts of loop execution share: loop.c decides which iterations to run, trial.c finds the
// places that they change, and induction.c what an arbitrary number of them does to each.
#pragma once

#include "engine/execute/executor.h"

// A scalar variable that a loop assigns.
typedef struct {
    const IrVariable *variable;
    const IrNode *stride; // if its one assignment adds or subtracts a simple expression
    bool subtracts;
} Assigned;

typedef VECTOR(Assigned) AssignedList;

const AssignedList *assigned_in(Engine *engine, const IrNode *node);

// How a place changes from one iteration to the next.
typedef enum {
    FORM_AFFINE,   // by adding `step`
    FORM_DOUBLING, // by shifting left, `step` bits
    FORM_HALVING,
    FORM_ALTERNATING, // a number that is `initial` and `step` in turn
    FORM_LOST,        // in some other way; a pointer stays in its region
    FORM_EXCHANGED,   // a pointer that is `initial` or `step`
    FORM_UNKNOWN,     // a pointer to anywhere
} Form;

// A variable's slot, or a scalar at a fixed offset in a region, that the loop changes.
typedef struct {
    uint32_t slot;
    const Region *region;
    int64_t offset;
    const IrType *type;
    const char *name;
    Value initial;
    Term probe; // the opaque number that stands for it, or for its offset, in a trial
    Term next;  // its value after a trial
    Term step;
    Term aliases; // mentions the regions that a FORM_UNKNOWN pointer has been seen in
    Form form;
    bool is_uniform;
} Place;

typedef struct {
    const IrNode *node;
    Exit exits;     // the paths that leave: by `break`, or because the condition fails
    Term head;      // the guard in the last iteration run, once past its condition
    size_t refused; // `exits` as it was then
    int unrolled;

    // Found by trials
    State entry;
    VECTOR(Place) places;
    Changes changes;
    Map known_changes;
    uint32_t first_term, first_region;
    Term exchanged;
    State trial_start, trial_end;
    Changes trial_changes;  // each one that the last trial made
    Term passes, continues; // the conditions on `probe`s for getting past the head, and then round
    bool can_leave;
    bool moves_clocks; // of asynchronous copies
} Loop;

// Runs one iteration from the current state.
void loop_iterate(Engine *engine, Loop *loop);

// The loop's condition, with its plain counters moved on by `count` iterations if that is not NULL.
Term loop_peek(Engine *engine, const Loop *loop, Term count);

// Two ways to run all the iterations that are left: at once, and one by one for a script.
void loop_summarize(Engine *engine, Loop *loop);
void script_loop(Engine *engine, Loop *loop);

// Runs muted trials from `entry` until they show nothing new. Paths that return or jump out of the
// last one stay in the frame.
void loop_study(Engine *engine, Loop *loop);

// Adds a place that the loop changes, if it has a value now.
void places_add(Engine *engine, Loop *loop, Place place);

// Before a trial: goes back to `entry`, with each place at its probe.
void places_probe(Engine *engine, Loop *loop);

// After a trial: gives each place its form. Returns whether another trial could show more.
bool places_classify(Engine *engine, Loop *loop);

// After the last trial: marks the places on which all threads agree in each iteration.
void places_find_uniform(Loop *loop);

// Makes the current state the one at the head of the loop after `count` iterations; with NULL,
// after an unknown number.
void loop_advance(Engine *engine, Loop *loop, Term count);

// A condition on the trial's values, after `count` iterations. NULL if it is about a lost one.
Term loop_condition_at(Engine *engine, const Loop *loop, Term condition, Term count);

bool loop_is_uniform(const Loop *loop, Term term);

// Keeps the pointers that the trial stored in arrays, as typical of their elements.
void loop_keep_typical(Engine *engine, const Loop *loop);

// The paths that wait in a frame, so that those of an iteration that does not count can be dropped.
typedef struct {
    size_t returns, gotos, waiting;
} Waiting;

Waiting waiting_now(const Engine *engine);
void waiting_restore(Engine *engine, Waiting waiting);
