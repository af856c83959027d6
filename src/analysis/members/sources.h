// What one function puts in the members and the globals that it sets, found by rehearsing it.
#pragma once

#include "analysis/members/mentions.h"

// An integer member or global that a size is computed from.
typedef struct {
    Term symbol; // stands for it in sizes
    const IrNode *holder;
    // It is `offset` bytes into this global; or, with none, that far from the pointer's own holder.
    IrVariable *global;
    int64_t offset;
    // If the two are not members of one record: the object that both are in, and the pointer's
    // place.
    const IrType *object;
    int64_t place;
} Sibling;

// One value that a pointer is given. With neither a space nor `copied`, nothing is known of it.
typedef struct {
    Space space;
    const char *allocator, *family;
    Location location;
    const IrNode *copied; // the holder of another pointer, which it points into
    Term size;            // in bytes, over the symbols of siblings; NULL if it is not known
    bool is_null;         // a call left it null, and so is there to release it
    bool is_blank;        // the function leaves it unwritten, and puts it in no other holder
} Source;

typedef VECTOR(Source) Sources;

// The values that a use in `function` leaves in its holder. NULL if the rehearsal
// did not get there.
const Sources *sources_at(const Engine *engine, IrFunction *function, HolderUse use);

const Sibling *sibling_of(const Engine *engine, Term symbol);
