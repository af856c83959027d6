// Checks targets in worker processes, each file within the limits of time and
// memory. Whatever becomes of a worker, its target ends up settled.
#pragma once

#include "project/plan.h"

// What is to be done for each target.
typedef struct {
    const char *activity; // for the line of progress: "checking"
    void *context;
    bool (*recall)(void *context, Target *target); // sets the result if that needs no worker
    Result (*perform)(void *context, Arena *arena, const Target *target); // runs in the worker
} Task;

void pool_run(Plan *plan, const Targets *targets, const Task *task);
