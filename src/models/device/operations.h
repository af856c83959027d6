// Asynchronous operations, mbarriers, named barriers and clusters. Each has several names: in
// `cuda::ptx`, which the front end also turns inline PTX into, in libcu++'s classes and as C
// functions. A row says which operand is which, and its function adds steps to the script.
#pragma once

#include "models/device/calls.h"

typedef struct {
    Engine *engine;
    Call *call;
    // Each is NULL if the call does not have it.
    Term target, source, barrier, amount, count, mask;
    Term object;          // a pipeline
    const IrType *group;  // the cooperative group that it is given
    int64_t tag;          // the value of its first tag, such as `space_shared`; or -1
    size_t operand_count; // its object and its arguments, but not tags or a group
} Operation;

// `letters` has one for each operand: the initial of a member above, or "-". Those after a "*" are
// the last operands.
typedef struct {
    const char *names, *letters;
    void (*perform)(const Operation *operation);
} OperationRow;

// Each ends with an empty row.
extern const OperationRow barrier_rows[], bulk_rows[], cluster_rows[], pipeline_rows[];

// Adds a step at the call. The second also keeps the search for races from looking across it.
void add_step(const Operation *operation, Step step);
void add_ordering_step(const Operation *operation, Step step);

void do_nothing(const Operation *operation);
