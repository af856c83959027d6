// A variation changes a program, or how it runs, in a way that leaves the result of a correct
// program alone and bears on one finding. If the result changes all the same, the finding is real.
#pragma once

#include "confirm/machine.h"
#include "confirm/trial.h"

// The parts of a run's result, from the surest sign of a fault to the least sure.
typedef enum {
    PART_STATUS,
    PART_OUTPUT,
    PART_DOWNLOADS,
    PART_COUNT,
} Part;

typedef struct {
    const char *how;        // "with the suggested edit"
    const Program *program; // the original, or another to build
    const char *action;     // for the probe (probe/vary.h)
    Places calls;           // the lines whose calls the action applies to
    const char *variable;   // "NAME=VALUE" for its environment, or NULL
    Part last_part;         // later parts may change in a correct program too
    bool cures;             // it counts only if the program then runs cleanly
} Variation;

// They are compared with each other. The first is the control, which changes nothing.
typedef VECTOR(Variation) Experiment;
typedef VECTOR(Experiment) Experiments;

Experiments variations_for(Arena *arena, const Machine *machine, const Program *program,
                           const Prediction *prediction);
