// Rules out whole groups of a region's uses with one question, so that few pairs are left to judge.
#pragma once

#include "analysis/races/handoffs.h"

typedef VECTOR(const Use *) UseList;

// Uses that are alike but for their guards, and for what all threads add to their offsets.
typedef struct UseGroup {
    const Use **uses; // in program order
    size_t count;
    NearHandoffs handoffs;
    bool is_scattered; // threads load their indices
    // What covers all of its uses; these are worked out when they are first needed.
    Term offset, known;
    Range span, warp_labels;
    struct UseGroup *halves[2];
} UseGroup;

// The uses of one region, as two threads of one scope see them.
typedef struct {
    const Engine *engine;
    Pair *pair;
    Budget *budget;
    VECTOR(UseGroup *) groups; // in the order of their first uses
    Map group_of;              // by use
    Map verdicts;              // by two groups
} Screen;

void screen_uses(Screen *screen, const Uses *uses, const Handoffs *handoffs);

// Works out what covers all of a group's uses.
void summarize_group(const Engine *engine, UseGroup *group);

// The two halves of a group of several uses.
UseGroup **halves_of(const Engine *engine, UseGroup *group);

// Adds the uses in `earlier` that may meet `use`, a member of `own`, and do not come after it.
void add_candidates(Screen *screen, UseGroup *earlier, UseGroup *own, const Use *use,
                    UseList *candidates);

// The threads among which loaded indices are compared. The iterations of a parallel loop are each
// a block.
static inline Scope scatter_scope(const Access *access) {
    return is_loop_launch(access->launch) ? SCOPE_GRID : SCOPE_BLOCK;
}
