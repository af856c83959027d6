// A region is one object in memory: a variable, an allocation, or whatever an unknown pointer
// points to. Streams, events and library handles are regions of no size, so that they have an
// identity and a life. What a region holds depends on the path, and is part of the state.
#pragma once

#include "engine/value.h"

typedef enum {
    REGION_VARIABLE,
    REGION_LITERAL,
    REGION_ALLOCATION,
    REGION_HANDLE,
    REGION_UNKNOWN, // its base may be null, and may be the middle of something else
} RegionKind;

typedef struct Region {
    uint32_t id;
    RegionKind kind;
    Space space;
    Term base;
    Value size;            // bytes; no term if unknown
    Value pitch;           // of a pitched allocation
    int64_t alignment;     // of its base; 0 if unknown
    IrType *element;       // what it was declared or first cast to hold; NULL for plain bytes
    const char *name;      // what the source calls it, or the pointer that first held it; or NULL
    const char *allocator; // for messages: "cudaMalloc", "new[]", "std::vector"
    const char *family;    // allocators and release functions match if this is the same text
    IrVariable *variable;
    const Value *bounds; // of a Fortran allocation: each dimension's lower bound and extent
    size_t rank;
    Site site;               // where it was declared or allocated
    Site evidence;           // for REGION_UNKNOWN with a space: what showed the space
    const char *presumption; // if its space is only likely: why, as a note says it
    bool is_many;            // stands for all the allocations of one call in a loop
    bool is_per_thread;      // device code allocated it, so each thread has one of its own
    bool is_escaped;         // code that the engine cannot see may hold a pointer to it
    bool is_owned;           // a library object releases it
    bool is_preset;          // it existed before the engine first met it
    bool is_virtual_table;   // a REGION_LITERAL: the virtual functions of the class `element`
    bool is_exposed;         // unseen code was given a pointer through which to change it
    struct Upkeep *upkeep;   // the engine's own
} Region;

typedef VECTOR(const Region *) Regions;

// It is known from the code that sets the member or the global that it was loaded from.
static inline bool region_is_inferred(const Region *region) {
    return region->kind == REGION_UNKNOWN && region->allocator && !region->is_owned;
}

// One thing that a pointer may point to.
typedef struct {
    enum {
        TARGET_REGION,
        TARGET_FUNCTION,
        TARGET_NULL,
        TARGET_UNSET, // the pointer was never given a value
        TARGET_UNKNOWN,
    } kind;
    Term when; // the condition under which it is this one
    const Region *region;
    Term offset; // bytes
    IrFunction *function;
} Target;

typedef struct {
    Target items[MAX_TARGETS];
    size_t count;
} Targets;

bool space_is_pageable(Space space);    // ordinary host memory, which a kernel cannot reach
bool space_is_device_only(Space space); // which the host cannot reach
