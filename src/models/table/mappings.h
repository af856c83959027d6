// Reserved addresses through which no memory can be reached.
#pragma once

#include "engine/view.h"

typedef struct {
    const Region *region;
    Site site;   // where it was reserved or unmapped
    bool is_new; // it has never been accessible
} ClosedRange;

// A range that is sure to be closed on the current path, or NULL.
const ClosedRange *mappings_closed(const Engine *engine);

// Code that the engine does not see has run, and may have opened it.
void mappings_forget(Engine *engine);
