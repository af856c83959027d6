// Rules out a condition by reading it as linear constraints over its atoms, case by case. Starting
// Z3 takes about as long as checking a small file, and this spares correct kernels that cost.
#include "solver/inequalities.h"
#include "solver/methods.h"

typedef struct {
    Terms *terms;
    Inequalities system;
    Term atoms[MAX_UNKNOWNS];
    Term fork; // the condition of a choice among the atoms
} Translation;

// Says that `sign * (term - bound)` is at most zero, or is zero.
static void add_bound(Translation *translation, Term term, int sign, int64_t bound,
                      bool is_equation) {
    Inequalities *system = &translation->system;
    uint64_t constant = (uint64_t)term_constant_part(term) - (uint64_t)bound;
    Constraint constraint;
    constraint.constant = (int64_t)(sign < 0 ? -constant : constant);
    constraint.is_equation = is_equation;
    constraint.used = 0;
    Parts parts = term_summands(&term);
    for (size_t part = 0; part < parts.count; part++) {
        size_t unknown = 0;
        while (unknown < system->unknowns && translation->atoms[unknown] != parts.items[part])
            unknown++;
        if (unknown == MAX_UNKNOWNS || parts.coefficients[part] == INT64_MIN)
            return;
        translation->atoms[unknown] = parts.items[part];
        system->unknowns += unknown == system->unknowns;
        constraint.factors[unknown] = sign * parts.coefficients[part];
        constraint.used |= 1U << unknown;
    }
    inequalities_add(system, &constraint);
}

static void add_constraint(Translation *translation, Term term, bool is_equation) {
    add_bound(translation, term, 1, 0, is_equation);
}

static void add_between(Translation *translation, Term term, Range range) {
    if (range.low != INT64_MIN)
        add_bound(translation, term, -1, range.low, false);
    if (range.high != INT64_MAX)
        add_bound(translation, term, 1, range.high, false);
}

static void add_quotient(Translation *translation, Term quotient, int64_t divisor) {
    Terms *terms = translation->terms;
    Term dividend = quotient->operands[0];
    bool rounds_down = quotient->kind == TERM_SHIFT_RIGHT || dividend->range.low >= 0;
    Term rest = term_subtract(terms, dividend, term_scale(terms, quotient, divisor));
    add_between(translation, rest, (Range){rounds_down ? 0 : 1 - divisor, divisor - 1});
}

// Adds what an atom's own form says about it. That may bring in more atoms.
static void define_atom(Translation *translation, Term atom) {
    add_between(translation, atom, atom->range);
    if (atom->kind >= TERM_CHOICE && !translation->fork)
        translation->fork = atom->kind == TERM_CHOICE ? atom->operands[0] : atom;
    if (atom->kind < TERM_DIVIDE || atom->kind > TERM_WRAP)
        return;
    Term last = atom->operands[atom->count - 1];
    if (atom->kind != TERM_WRAP && !term_is_constant(last))
        return;
    Term form = arithmetic_form(translation->terms, atom);
    if (form)
        add_constraint(translation, term_subtract(translation->terms, atom, form), true);
    else if (atom->kind == TERM_DIVIDE && last->value > 0)
        add_quotient(translation, atom, last->value);
    else if (atom->kind == TERM_SHIFT_RIGHT && last->value > 0 && last->value < 62)
        add_quotient(translation, atom, (int64_t)1 << last->value);
}

// Comparisons of threads and iterations come first, since there may not be room for all.
static int urgency(Term conjunct) {
    if (!(conjunct->depends & DEPENDS_FREE))
        return 0;
    return conjunct->depends & DEPENDS_OPAQUE ? 1 : 2;
}

// The most promising conjunct that has several cases, unless the choice on `fork` promises more.
static Term choose_split(Parts conjuncts, Term fork) {
    Term best = NULL;
    int best_rank = fork ? (2 * urgency(fork)) + 1 : 2;
    for (size_t index = 0; index < conjuncts.count; index++) {
        Term conjunct = conjuncts.items[index];
        int rank = (2 * urgency(conjunct)) + (conjunct->kind == TERM_NONZERO);
        if ((conjunct->kind == TERM_ANY || conjunct->kind == TERM_NONZERO) && rank >= best_rank) {
            best_rank = rank;
            best = conjunct;
        }
    }
    return best;
}

static bool has_no_solution(Solver *solver, Parts conjuncts, Term *fork) {
    Translation translation;
    translation.terms = solver->terms;
    translation.fork = NULL;
    translation.system.count = translation.system.unknowns = 0;
    translation.system.work = 0;
    translation.system.is_contradictory = false;
    size_t defined = 0;
    for (int level = 2; level >= 0; level--) {
        for (size_t index = 0; index < conjuncts.count; index++) {
            Term conjunct = conjuncts.items[index];
            bool is_linear = conjunct->kind == TERM_NONPOSITIVE || conjunct->kind == TERM_ZERO;
            if (is_linear && urgency(conjunct) == level)
                add_constraint(&translation, conjunct->operands[0], conjunct->kind == TERM_ZERO);
        }
        while (defined < translation.system.unknowns)
            define_atom(&translation, translation.atoms[defined++]);
    }
    *fork = translation.fork;
    bool is_contradictory = inequalities_contradict(&translation.system);
    solver->work += translation.system.work;
    return is_contradictory;
}

static bool refute(Solver *solver, Term condition, int *cases_left);

// Refutes a condition with one of its conjuncts, `split`, narrowed to `narrower`.
static bool refute_case(Solver *solver, Term condition, Term split, Term narrower,
                        int *cases_left) {
    Term rest = term_substitute(solver->terms, condition, split, term_constant(solver->terms, 1));
    return refute(solver, term_and(solver->terms, rest, narrower), cases_left);
}

static bool refute_cases(Solver *solver, Term condition, Term split, int *cases_left) {
    if (split->kind == TERM_NONZERO) {
        Term zero = term_constant(solver->terms, 0);
        Term operand = split->operands[0];
        return refute_case(solver, condition, split, term_less(solver->terms, operand, zero),
                           cases_left) &&
               refute_case(solver, condition, split, term_less(solver->terms, zero, operand),
                           cases_left);
    }
    for (size_t index = 0; index < split->count; index++)
        if (!refute_case(solver, condition, split, split->operands[index], cases_left))
            return false;
    return true;
}

static bool refute_choice(Solver *solver, Term condition, Term fork, int *cases_left) {
    for (int holds = 0; holds < 2; holds++) {
        Term rest =
            term_substitute(solver->terms, condition, fork, term_constant(solver->terms, holds));
        if (!refute(solver,
                    term_and(solver->terms, rest, holds ? fork : term_not(solver->terms, fork)),
                    cases_left))
            return false;
    }
    return true;
}

static bool refute(Solver *solver, Term condition, int *cases_left) {
    if (term_is_constant(condition))
        return !condition->value;
    if (--*cases_left < 0 || condition->weight > MAX_LINEAR_WEIGHT)
        return false;
    Parts conjuncts = term_conjuncts(&condition);
    Term fork;
    if (has_no_solution(solver, conjuncts, &fork))
        return true;
    Term split = choose_split(conjuncts, fork);
    if (split)
        return refute_cases(solver, condition, split, cases_left);
    return fork && refute_choice(solver, condition, fork, cases_left);
}

Answer decide_by_elimination(Solver *solver, Term condition, Valuation *witness) {
    (void)witness;
    int cases_left = MAX_CASES;
    bool is_refuted = refute(solver, condition, &cases_left);
    solver->work += (int64_t)(MAX_CASES - cases_left) * condition->weight;
    return is_refuted ? ANSWER_NO : ANSWER_TOO_HARD;
}
