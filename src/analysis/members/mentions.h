// An index of which functions set or use each member and each global. Most files have no `main`, so
// their methods run on objects that the engine never saw built; the index leads to the code that
// builds them.
//
// A file's mentions are plain data, and those of several files merge by putting the lists together.
// A key may be shared by things that only have the same name, so whoever follows one looks at the
// function's body.
#pragma once

#include "engine/view.h"

typedef enum {
    MENTION_SETS,   // takes the address of a member or a global for more than to read it
    MENTION_LOADS,  // reads one that is a pointer
    MENTION_CALLS,  // names one of the user's functions
    MENTION_PLACES, // may put an object of a class somewhere other than in ordinary host memory;
                    // with the subject "", one of any class
    MENTION_HANDS,  // gives an object of a class to a function with no body in its file; with the
                    // subject "", calls any such function
    MENTION_STARTS, // is `main`; it has no subject
    MENTION_PINS,   // registers host memory with CUDA; it has no subject
} MentionKind;

typedef struct {
    const char *key; // the same text in every file
    IrFunction *function;
} Mention;

typedef VECTOR(Mention) Mentions;

// Those of the unit's functions and of all that they lead to, each once and in a fixed order.
Mentions mentions_list(IrUnit *unit);

// The functions with such a mention: in the whole program if the unit has `find_mentions`, and
// otherwise in the unit.
IrFunctions mentions_find(const Engine *engine, MentionKind kind, const char *subject);

// Whether other files have so many that some may have been left out.
bool mentions_are_too_many(const IrFunctions *functions);

// Whether any code may put an object of a class somewhere other than in ordinary host memory.
bool mention_is_placed(const Engine *engine, IrType *type);

// Whether a type, which may be NULL, is the class with that spelling or has a part that is.
bool mention_contains(const IrType *type, const char *record);

// The IR_FIELD or the IR_VARIABLE of the member or the global that is at an address, or that has an
// element there; or NULL. Only pointers and integers count.
const IrNode *mention_holder(const IrNode *address);
bool mention_is_own_member(const IrUnit *unit, const IrNode *holder); // declared in no header
const char *mention_subject(Arena *arena, const IrNode *holder);
const char *mention_member(Arena *arena, const IrType *owner, const IrField *field); // a subject

// Calls `visit` for each mention of a holder below `node`. `user` is the node that is given the
// `address`, such as an IR_LOAD, an IR_STORE or an IR_CALL.
typedef struct {
    const IrNode *holder, *address, *user;
} HolderUse;

void mention_walk(const IrNode *node, void (*visit)(HolderUse use, void *context), void *context);

bool mention_sets(Arena *arena, HolderUse use, const char *subject); // or may do so
bool mention_stores_constant(HolderUse use);
