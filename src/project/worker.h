// A process that performs a task for one target after another. It is kept between them because a
// new process spends a fifth of its time being given memory.
#pragma once

#include "project/child.h"
#include "project/pool.h"

// A zeroed worker is idle, and has no process.
typedef struct {
    const Task *task;
    Target *target; // NULL while it is idle
    Child child;
    Arena *scratch;
    bool is_used;          // its process has had another target before this one
    double seconds_before; // the processor time of those
} Worker;

// Starts a process if there is none. Returns false, with `errno` set, if that fails.
bool worker_begin(Worker *worker, const Task *task, Target *target);

typedef enum {
    WORKER_BUSY,
    WORKER_DONE, // the target has its result
    WORKER_LOST, // the process has ended without one
} WorkerState;

// Collects some output, waiting if there is none. A result goes in the arena.
WorkerState worker_collect(Arena *arena, Worker *worker);

// Makes it idle.
void worker_release(Worker *worker);

double worker_seconds(const Worker *worker); // of processor time, on this target
