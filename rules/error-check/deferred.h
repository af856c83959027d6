// Failures that only a later cudaGetLastError could notice. A place is reported, after all entry
// points have run, if some chain of callers leads to it and never gets from it to such a check.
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
    VECTOR(struct Route *) routes;
    Strings settled_for; // the functions on a route that got to a check
} Doubt;

typedef VECTOR(Doubt *) Doubts;

// A rule's state.
typedef struct {
    VECTOR(struct Outstanding) outstanding;
    size_t doubted; // how many of them an unfollowed call into another file has come after
} Deferred;

// Adds a doubt about the node that is being executed. With `can_wait`, a later check may lift it.
void defer_doubt(Check *check, Doubt doubt, Site site, bool can_wait);

// Lifts the outstanding doubts on the current path.
void lift_doubts(Check *check);

// Lifts them if a call that has returned reads the last error, or is unseen code that might.
void lift_doubts_after(Check *check, const Call *call);

// The doubts of the rule in the unit that some route leaves unchecked, in the order first met.
Doubts open_doubts(Check *check);

// Whether such a route starts in `main` or in Python, so that no caller is left to check.
bool is_outermost(const Doubt *doubt);

// Starts the finding for a doubt.
#define report_doubt(check, doubt, ...)                                                            \
    stand_for(check, doubt, report(check, (doubt)->location, __VA_ARGS__))
Finding *stand_for(Check *check, const Doubt *doubt, Finding *finding);

// Tells the other files of the program which places are checked. Call it after reporting the rest.
void withdraw_checked(Check *check);
