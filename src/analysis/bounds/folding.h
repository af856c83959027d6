// Reductions that fold a shared array in half, step by step.
#pragma once

#include "analysis/threads/sample.h"

typedef struct {
    const Access *fill; // each thread stores its slot here
    const Access *fold; // the step that leaves the last slot out
    Sample *sample;
    int64_t threads;
    int64_t width; // how many slots that step should fold
} LostSlot;

bool find_lost_slot(const Engine *engine, const Launch *launch, LostSlot *found);
