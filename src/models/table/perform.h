// The interpreter of models, shared by the files that perform its verbs.
#pragma once

#include "models/streams/queueing.h"
#include "models/table/operand.h"

// One call whose model is being performed.
typedef struct {
    Engine *engine;
    Call *call;
    const Effect *effect;           // the one at hand
    Operand operands[MAX_OPERANDS]; // its operands
    Term stream;                    // where the call's work is queued; NULL if that is not known
    Term handle;                    // the library handle that `on` named, or NULL
    bool is_async;                  // the call names a stream
    bool is_node;                   // its work goes into a graph
    void (*enqueue)(Engine *engine, Work work); // how its work is queued
    bool is_done;                               // its other effects do not happen
    // The work that is queued when the call ends
    VECTOR(Access) accesses;
    bool has_work, blocks;
    bool lingers;      // the host waits for the work before it, and perhaps not for this
    uint64_t selected; // the parameters that an effect has dealt with, by position
} Performance;

// Shorthands for the operands of the effect at hand.
Argument perform_argument(const Performance *performance, size_t index);
Term perform_term(const Performance *performance, size_t index);
const char *perform_text(const Performance *performance, size_t index);

// Gives a value to operand 0 of the effect, which is `result` or the address of a variable.
void perform_output(Performance *performance, Term term);

// If an operand of the effect is a parameter, keeps later patterns from selecting it.
void perform_select(Performance *performance, size_t index);

// Makes an access part of the call's queued work.
void perform_queue(Performance *performance, Argument pointer, Value bytes, AccessKind kind,
                   Side side);

// A library remembers a pointer, and may read or write through it at any later time.
void perform_keep(Performance *performance, Argument pointer, Value bytes, Side side);

// Queues the call's work now, and waits for it if the call blocks.
void perform_flush(Performance *performance);

// The call's work, as yet with no accesses.
Work perform_work(const Performance *performance);

// Makes a handle, and gives it to operand 0.
Region *perform_create(Performance *performance, const char *family, Term flags);

// Puts the node that the call has made into its graph.
void perform_add_node(Performance *performance);

// Each performs the effect at hand.
#define VERB(id, name, signature, performer) void verb_##performer(Performance *performance);
#include "models/table/verbs.def"
#undef VERB
