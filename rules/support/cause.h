// Rules do not see each other's findings, so one mistake may be reported by several of them, and by
// one of them many times. Each finding therefore names what would account for it, and what it
// accounts for; the report folds the consequences (report/fold.h).
#pragma once

// What can be wrong with a buffer. These are kept apart so that one bug hides no other.
typedef enum {
    ASPECT_NONE,
    ASPECT_SIZE,     // it is too small
    ASPECT_COUNT,    // calls are given a wrong number of bytes for it, which is the detail
    ASPECT_LAYOUT,   // its rows or parts are not where the code looks for them
    ASPECT_SPACE,    // it is not the kind of memory that the code takes it for
    ASPECT_DEVICE,   // it is on another device
    ASPECT_LIFE,     // it ends too early
    ASPECT_RELEASE,  // it is not released exactly once
    ASPECT_CONTENTS, // it is not written before it is read
    ASPECT_RESULT,   // what a kernel wrote to it does not reach the host
    ASPECT_SHARING,  // the threads of a kernel's run, which is the detail, update the same cells
    // These are not about a buffer.
    ASPECT_POINTER, // a pointer, named by a variable, a member or a node, leads nowhere
    ASPECT_GUARD,   // a condition lets threads or iterations through that have no element
    ASPECT_LIMIT,   // the code stops working at some size of its inputs
    ASPECT_WAIT,    // the host does not wait for a piece of work
    ASPECT_ORDER,   // another stream does not wait for a piece of work
    ASPECT_STREAM,  // a launch is on the wrong stream
} Aspect;

// Two causes are the same if their members are, within one entry point.
typedef struct {
    Aspect aspect;
    const void *subject; // usually a Region; with NULL, the whole is no cause
    const void *detail;
    uint32_t offset; // in its file, if the subject is a place
} Cause;

#define CAUSE(aspect, ...) CAUSE_OF(ASPECT_##aspect, __VA_ARGS__, 0, 0)
#define CAUSE_OF(aspect, subject, detail, ...) ((Cause){aspect, subject, detail, 0})
