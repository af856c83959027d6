// What a rule says about a program. Rules make findings; reports filter, order and print them.
#pragma once

#include "base/location.h"
#include "base/vector.h"

typedef enum {
    SEVERITY_NOTE,    // advice that never fails the gate
    SEVERITY_WARNING, // very likely a bug, or an unchecked status
    SEVERITY_ERROR,   // misbehaves when it runs
} Severity;

typedef struct {
    Location location;
    const char *message;
} Note;

// Replaces a span; a span of length 0 inserts.
typedef struct {
    Location location;
    const char *text;
} Edit;

typedef struct {
    const char *title;
    bool certain; // applied by --fix; otherwise it changes a design, and only an editor offers it
    VECTOR(Edit) edits; // all in one file
} Fix;

// The check of one file may learn more about a finding that the check of another file makes, with
// the same rule and place.
typedef enum {
    STANDING_OWN,
    STANDING_RAISES,    // it replaces such a finding; with `left_by`, it needs one
    STANDING_WITHDRAWS, // neither is reported; with `settled_for`, that list decides
} Standing;

typedef struct {
    const char *rule; // a name in the catalog
    Severity severity;
    Location location;
    const char *message;
    const char *help;
    const char *callee; // the function or kernel whose call is at fault, or NULL
    // For advice that comes by the hundred, what follows their count: "launches are left for a
    // caller to check". People are then shown one line for them all. Otherwise NULL.
    const char *plural;
    VECTOR(Note) notes;
    // Keys for what may be at fault, such as the size of one buffer. The report folds a finding
    // into an earlier one of the same file that explains one of its causes.
    Strings causes, explains;
    // The files whose code its run used, besides the one that was being checked; or NULL.
    const Strings *other_files;
    Standing standing;
    // The functions that leave the fault to their callers, and those whose callers deal with it. It
    // is not reported if every function that any file has in the first list is in some second list.
    Strings left_by, settled_for;
    Fix fix; // none if it has no edits
} Finding;

typedef VECTOR(Finding *) Findings;
