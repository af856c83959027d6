// Failures that only a later cudaGetLastError could notice. A place is reported, after all entry
// points have run, if no run ever got from it to such a check.
#pragma once

#include "rules/error-check/checker.h"

typedef struct {
    const IrNode *node; // the call or the launch
    Location location;
    const IrFunction *function; // the one that holds the place
    const IrFunction *callee;   // or the kernel; NULL if that is not known
    bool may_be_empty;          // a launch of no blocks fails, and yet does what was meant
    bool is_unread;             // its status is in a variable
    bool is_overwritten;        // it is unread in all but the last iteration of a loop
    bool is_checked;
    bool may_be_checked; // it is in another file, and a call that was not followed came after it
    bool is_outermost;   // `main` or Python leads to it, so no caller is left to check
} Doubt;

typedef VECTOR(Doubt *) Doubts;

// A rule's state.
typedef struct {
    VECTOR(struct Outstanding) outstanding;
    size_t doubted; // how many of them an unfollowed call into another file has come after
} Deferred;

// Adds a doubt about the node that is being executed. With `can_wait`, a later check may lift it.
void defer_doubt(Check *check, Doubt doubt, bool can_wait);

// Lifts the outstanding doubts on the current path.
void lift_doubts(Check *check);

// Lifts them if a call that has returned reads the last error, or is unseen code that might.
void lift_doubts_after(Check *check, const Call *call);

// Every doubt of the rule in the unit, in the order first met.
const Doubts *doubts_of(Check *check);

// Starts the finding for a doubt. In another file's code it can only raise that file's own.
#define report_doubt(check, doubt, ...)                                                            \
    stand_for(doubt, report(check, (doubt)->location, __VA_ARGS__))
Finding *stand_for(const Doubt *doubt, Finding *finding);

// Tells the other files of the program which places are checked. Call it after reporting the rest.
void withdraw_checked(Check *check);
