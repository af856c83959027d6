// Decides whether a condition can hold, and finds values for its symbols that make it true. It
// knows terms and nothing else. Analyses and rules ask through analysis/ask.h.
#pragma once

#include "base/map.h"
#include "solver/valuation.h"

typedef enum {
    ANSWER_NO,
    ANSWER_YES,
    // These two mean "unknown".
    ANSWER_TOO_HARD,    // too long or too nonlinear; more work is not likely to help
    ANSWER_OVER_BUDGET, // not tried
} Answer;

// Z3, which is slow to start. It begins zeroed, starts at the first question that needs it, and
// can serve many solvers.
typedef struct {
    void *context;
} Smt;

void smt_close(Smt *smt);

// The answers that have no witness, by the shape of their conditions. They name no terms, so they
// serve many solvers too.
typedef struct {
    Arena *arena;
    Map refutations, decisions;
} Precedents;

typedef struct {
    Arena *arena;
    Terms *terms;
    Smt *smt;
    Precedents *precedents;
    Map refutations, guesses, decisions; // by condition
    int64_t work;                        // all that was done so far
} Solver;

// What one asker may still spend. An answer that the solver remembers costs what it did at first,
// so what an asker is told does not depend on who asked before.
typedef struct {
    int64_t work_left;
    int hard_questions; // that Z3 gave up on
    Map paid;           // the answers that it has paid for
} Budget;

// Sets `witness` if the answer is yes.
Answer solver_ask(Solver *solver, Budget *budget, Term condition, Valuation *witness);

// Whether a condition is sure never to hold. It is quick and incomplete, and never starts Z3.
// `budget` may be NULL.
bool solver_refutes(Solver *solver, Budget *budget, Term condition);
