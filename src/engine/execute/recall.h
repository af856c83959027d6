// Programs repeat their launches, so a kernel's run is remembered with all that it depended on.
#pragma once

#include "engine/execute/executor.h"

// A finished run.
typedef struct Outcome {
    Launch launch;
    Changes writes;
    Term facts;          // of the host, which a launch must have too
    Sightings sightings; // the memory whose known values it read
    int64_t steps;
    bool is_muted; // it was part of a trial, and recorded nothing for the rules
    const struct Outcome *earlier;
} Outcome;

// Everything that a launch hands to its kernel.
TermList launch_inputs(Engine *engine, const Launch *launch);

// What the host knows about the values that it passes, about the sizes of the buffers, and about
// whatever those are compared with.
Term relevant_facts(Engine *engine, const TermList *inputs);

// An earlier run that stands for this launch, which is then given that run's terms; or NULL.
const Outcome *recall_run(Engine *engine, Launch *launch, const TermList *inputs, Term facts);
void remember_run(Engine *engine, Outcome *outcome, const TermList *inputs);
