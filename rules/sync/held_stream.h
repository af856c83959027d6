// The stream that an object or a context holds for its work.
#pragma once

#include "engine/view.h"

typedef struct {
    const IrType *owner;
    const IrField *field;
    // The functions that take it from there to launch kernels on it, and one of their launches.
    size_t users;
    Location use;
} HeldStream;

// The one stream that a function's object or arguments hold, if other code launches kernels on it
// and it may be non-blocking. Otherwise NULL.
const HeldStream *held_stream(const Engine *engine, const IrFunction *function);
