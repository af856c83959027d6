// The engine as models of library functions see it: all that a rule sees, and the means to do what
// a call does.
#pragma once

#include "engine/view.h"

// What the executor asks of the models. It is given them and does not know them.
typedef struct {
    // Offered every call, so that a user's model takes the place of their function's body. Returns
    // whether it performed the call, as it must for a library function.
    bool (*call)(Engine *engine, Call *call);
    // The host has launched a kernel, whose accesses have been published.
    void (*launched)(Engine *engine, const Launch *launch);
    // The host launches a library's kernel, which may be given the user's code to run.
    void (*unseen_kernel)(Engine *engine, const Call *call);
    // Host code that the engine does not follow has run: a library function, or with NULL the
    // user's.
    void (*unfollowed)(Engine *engine, const IrFunction *library_function);
    // Device code has made a call that is not followed, or has run an IR_OPAQUE such as assembly.
    void (*unseen_on_device)(Engine *engine, const Call *call);
    void (*opaque_on_device)(Engine *engine, const IrNode *node);
    // Whether work is pending on more than one stream.
    bool (*is_concurrent)(const Engine *engine);
    // A pointer of unknown origin has been loaded from `address`, which `node` computes. If that is
    // a member or a global, more may be known.
    void (*describe_member)(const Engine *engine, const IrNode *node, Term address, Region *region);
    // The same for a number.
    void (*note_number)(const Engine *engine, const IrNode *node, Term address, Term value);
    // The functions that a library lets other programs call. They are entry points even if this one
    // calls them too.
    IrFunctions (*exported)(IrUnit *unit);
} Models;

// Runs each entry point of a unit past the checks, which end with one that has no rule.
void engine_run(IrUnit *unit, const AnalysisOptions *options, const Models *models, Check *checks);

Site engine_site(const Engine *engine, Location location);

// Values

Value value_constant(const Engine *engine, int64_t number);
Value value_from(const Engine *engine, Term term, const IrNode *node, Value left, Value right);

// An opaque value of a scalar type. In device code it may differ between threads. A pointer gets a
// REGION_UNKNOWN.
Value value_unknown(Engine *engine, const IrType *type, const char *name);
// The same, as the result of a call of that function.
Value value_returned(Engine *engine, const IrFunction *function);
Term term_unknown(Engine *engine, Range range, const char *name);

// An opaque function of its operands: equal operands give equal results, in any thread.
Term term_pure(Engine *engine, const char *function, Range range, const Term *operands,
               size_t count);

Value arithmetic_binary(Engine *engine, const IrNode *node, const IrType *type, Value left,
                        Value right);
Value arithmetic_convert(Engine *engine, const IrNode *node, Value value, const IrType *from,
                         const IrType *to);
Term whole_number(Engine *engine, Term real); // the integer that it is known to equal, or NULL

// The current path

// Runs `action` on the part of the current path where `condition` holds, and merges.
void state_when(Engine *engine, Term condition, void (*action)(Engine *, void *), void *context);

void state_assume(Engine *engine, Term condition); // adds to the facts
void state_stop(Engine *engine);                   // ends the path
void track_set(Engine *engine, const Track *track, const Region *region, const void *value);

// Regions and what they hold. These tell no rule; the effects below do.

// Makes a region like `model`, giving it an id and a base. Its bytes are unset, or unknown if it is
// preset.
Region *region_create(Engine *engine, Region model);
// For changing what is known of a region, which may be NULL.
Region *region_edit(Engine *engine, const Region *region);

// Scalars only. An unknown pointer gets a REGION_UNKNOWN of its own.
Value memory_read(Engine *engine, Term address, const IrType *type);
void memory_write(Engine *engine, Term address, const IrType *type, Value value);

// In these, NULL bytes means to the end of the region. A copy takes values along with the bytes,
// pointers too; `cause` is the node to show in their origin, or NULL.
void memory_copy(Engine *engine, Term target, Term source, Term bytes, const IrNode *cause);
void memory_copy_object(Engine *engine, Term target, Term source, const IrType *type,
                        const IrNode *cause);
void memory_zero(Engine *engine, Term address, Term bytes);
void memory_forget(Engine *engine, Term address, Term bytes); // now written, with unknown values

void memory_escape(Engine *engine, Term pointer); // unseen code may hold it, and all it reaches
void memory_expose(Engine *engine, Term pointer); // and may have changed all of that
void memory_expose_const(Engine *engine, Term pointer); // all but what it points to itself

// Ends a region's life, where `when` holds; or makes it unknown whether it has ended.
void memory_release(Engine *engine, const Region *region, Term when, Site site);
void memory_forget_release(Engine *engine, const Region *region);

// Effects: what a program or a library call does to memory. Each publishes its event and then
// changes the state.

// Publishes an access to each target of `access.pointer`, and changes nothing. Fill in kind, side,
// site and pointer, and what applies of bytes, type, stored, node, call and the atomic fields.
void effect_access(Engine *engine, Access access);

// A library call reads or writes `bytes` (no term if unknown) at an argument. What it writes
// becomes unknown.
void effect_touch(Engine *engine, const Call *call, Argument pointer, Value bytes, AccessKind kind,
                  Side side);

// A library call reads or writes one scalar, on the side that is running.
Value effect_load(Engine *engine, const Call *call, Value address, const IrType *type);
void effect_store(Engine *engine, const Call *call, Value address, const IrType *type, Value value);

// Makes a region like `model` (kind, space, allocator, family and so on; its size is `bytes` unless
// the model has one). The pointer is stored through `holder`, or is the call's result if `holder`
// has no term.
Region *effect_allocate(Engine *engine, Call *call, Region model, Argument bytes, Argument holder);

void effect_release(Engine *engine, const Call *call, Argument pointer, const char *family);
void effect_transfer(Engine *engine, const Transfer *transfer);
void effect_work(Engine *engine, const struct Work *work); // only publishes it

// The call at hand does something with CUDA, so the first iterations of a loop around it matter.
void effect_notable(Engine *engine);

// Calls

// Performs a call, whatever the function is, and sets its result. Models use it to call back into
// the user's code.
void engine_call(Engine *engine, Call *call);

// What an unmodelled library function may do: write through its non-const pointers, and return
// anything.
void engine_call_unknown(Engine *engine, Call *call);

// The same for the user's code, which may also change globals or wait at a barrier.
void engine_call_unseen(Engine *engine, Call *call);

// A library has been given the user's functions and no model runs them, as with a new thread: they
// may change any global and wait for any stream. Does nothing for a call that passes none.
void engine_lose_callbacks(Engine *engine, const Call *call);

// Runs the destructor of the object at `address`, if it has one.
void engine_destroy(Engine *engine, Term address, IrType *type, Site site);

// Runs `step` as one of any number of repetitions: what it changes is unknown before and after.
void engine_repeat(Engine *engine, void (*step)(Engine *, void *), void *context);

// Publishes a launch, runs its kernel and applies what it writes. `body` is NULL to call the kernel
// with the launch's arguments; an algorithm passes the code that one of its threads runs, and must
// run it on the engine that `body` is given.
void engine_launch(Engine *engine, Launch *launch, void (*body)(Engine *, void *), void *context);

// Takes all of the thread's asynchronous copies so far to be complete, and seen by its block.
void engine_settle_copies(Engine *engine);

// Device code takes a step that a script would show. Its guard, if it has one, adds to the path's.
void engine_step(Engine *engine, Step step);

// Device code passes a barrier. The second adds no step, and is for what only stands in for one.
void engine_barrier(Engine *engine, Scope scope, const Call *call);
void engine_new_phase(Engine *engine, Scope scope, const Call *call);
