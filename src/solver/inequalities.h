// A small system of linear constraints over integers, and Fourier-Motzkin elimination on it. What
// does not fit is dropped, which can only hide a contradiction and never invents one.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_UNKNOWNS = 28,
    MAX_CONSTRAINTS = 112,
};

// The sum of `constant` and each unknown times its factor is at most zero, or is zero.
typedef struct {
    int64_t factors[MAX_UNKNOWNS]; // only those in `used` are set
    int64_t constant;
    bool is_equation;
    uint32_t used; // a bit for each unknown whose factor is not 0
} Constraint;

typedef struct {
    Constraint constraints[MAX_CONSTRAINTS];
    uint32_t directions[MAX_CONSTRAINTS]; // a hash of the factors of each
    size_t count, unknowns;
    int64_t work; // the constraints that were made and compared
    bool is_contradictory;
} Inequalities;

void inequalities_add(Inequalities *system, Constraint *constraint);

// Whether the system is sure to have no solution. Uses it up.
bool inequalities_contradict(Inequalities *system);
