// Runs a function in a child process and collects what it writes. A crash there costs only that
// child, and a child never outlives its parent.
#pragma once

#include "base/text.h"

#include <sys/types.h>

typedef struct {
    pid_t id;       // 0 once it has ended
    int descriptor; // readable when there is output to collect
    Builder output;
    int status; // as waitpid gives it, once it has ended
} Child;

// `work` writes its output to the descriptor, where it may also read what the parent sends, and
// returns whether it could. Its standard output goes to standard error. Returns false, with `errno`
// set, if no process could be started.
bool child_start(Child *child, bool (*work)(int descriptor, const void *context),
                 const void *context);

// Collects some output, waiting if there is none. Returns false once the child has ended.
bool child_collect(Arena *arena, Child *child);

bool child_succeeded(const Child *child);
void child_stop(Child *child); // and waits for it

// Stops a child without waiting, which on a busy machine takes long if it has a low priority. Call
// children_reap later, when no other child is running.
void child_abandon(Child *child);
void children_reap(bool waits);

double child_seconds(const Child *child);   // of processor time
size_t child_megabytes(const Child *child); // of memory in use

bool write_all(int descriptor, const char *data, size_t size);
