// What the files of the executor share.
#pragma once

#include "engine/memory/contents.h"

// A loop or a switch that is being executed.
typedef struct Breakable {
    Exit *breaks;
    Exit *continues;          // of a loop
    struct Switch *selection; // of a switch
    struct Breakable *outer;
} Breakable;

// evaluate.c
Value evaluate(Engine *engine, const IrNode *node);
Term evaluate_condition(Engine *engine, const IrNode *node);

// variable.c
bool variable_is_register(const IrVariable *variable); // it has a slot and no region
uint32_t variable_slot(Engine *engine, const IrVariable *variable);
void variable_begin(Engine *engine, IrVariable *variable, Value bytes);
void variable_end(Engine *engine, const IrVariable *variable);
void variables_end_since(Engine *engine, size_t first_region);
Value variable_read(Engine *engine, const IrVariable *variable);
Value variable_address(Engine *engine, const IrNode *node);

// The region that a variable of any storage would have.
Region variable_model(const Engine *engine, IrVariable *variable);

// global.c
const Region *region_of_global(Engine *engine, IrVariable *variable);

// statement.c
void execute(Engine *engine, const IrNode *node);
void jump_to(Engine *engine, Exit *exit);
void arrive_at(Engine *engine, Exit *exit); // merges its states into the current one
void unwind(Engine *engine, size_t cleanups);

// try.c
void execute_try(Engine *engine, const IrNode *node);

// loop.c
void execute_loop(Engine *engine, const IrNode *node);

// assigned.c
void forget_assigned(Engine *engine, const IrNode *node);

// call.c
Value evaluate_call(Engine *engine, const IrNode *node);
const Value *evaluate_arguments(Engine *engine, IrNode *const *nodes, size_t count);
Value function_address(Engine *engine, IrFunction *function);
void set_dynamic_type(Engine *engine, Term address, IrType *type, Site site);
void call_body(Engine *engine, Call *call);
Value unknown_argument(Engine *engine, const IrVariable *parameter);
void keep_for_later(Engine *engine,
                    IrFunction *function); // as an entry point, if no call enters it
void keep_methods_for_later(Engine *engine, IrType *type); // those that unseen code could call
bool was_entered(const Analysis *analysis, const IrFunction *function);
bool was_entered_at(const Analysis *analysis, Location definition);     // in any instantiation
IrFunction *version_to_run(const Engine *engine, IrFunction *function); // on the running side

// entry.c
bool is_in_vain(const IrUnit *unit, const AnalysisOptions *options); // the results will be dropped

// linked.c

// The budgets of the unit's own code, while that of another file runs.
typedef struct {
    bool is_open;
    int64_t steps_left, kernel_steps_left;
    int64_t allowance; // what the other file's code was given of each
} Excursion;

int64_t rehearsal_allowance(const Analysis *analysis, const IrFunction *function); // in steps
bool may_follow_abroad(const Engine *engine, const IrFunction *function); // of another file
Excursion excursion_begin(Engine *engine, const IrFunction *function);    // around every body
void excursion_end(Engine *engine, Excursion excursion);

// unfollowed.c
bool can_enter(Engine *engine, Call *call); // records the gap if it cannot
void call_unfollowed(Engine *engine, Call *call);

// launch.c
void evaluate_launch(Engine *engine, const IrNode *node);
Value builtin_value(Engine *engine, const IrNode *node);
Term phase_label(Engine *engine);

int64_t run_for_script(Engine *host, Launch *launch, Term facts, Script *script); // gives its steps

// scripting.c
// Gives a launch's run, which took `steps`, a script if it needs one.
void write_script(Engine *engine, Launch *launch, Term facts, int64_t steps);
void script_access(Engine *engine, Access access);
Term sampled_value(Engine *engine, Term term); // with the sizes that are chosen so far
bool *loop_orders_threads(const Engine *engine, const IrNode *loop); // as the first run found

// assumed.c
void launch_assumed(Engine *engine, IrFunction *kernel);
void launch_postpone(Engine *engine, const Launch *launch); // its kernel becomes an entry point
