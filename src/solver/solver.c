// Answers a question by the cheapest means first. The normal form and linear elimination rule out
// most conditions, guessing finds most witnesses, and Z3 gets what is left. Every answer is
// remembered, and one that needs no witness serves for all conditions of its shape.
#include "solver/methods.h"
#include "solver/shape.h"

typedef struct {
    Answer answer;
    Valuation witness;
    int64_t cost;
} Decision;

typedef Answer Method(Solver *solver, Term condition, Valuation *witness);

// `by_shape` may be NULL.
static Decision decide_anew(Solver *solver, Map *by_shape, Method *method, Term condition) {
    Shape shape;
    bool has_shape = by_shape && shape_of(condition, &shape);
    const Decision *precedent = has_shape ? map_get(by_shape, &shape, sizeof shape) : NULL;
    if (precedent)
        return *precedent;
    int64_t before = solver->work;
    Decision decision = {0};
    decision.answer = method(solver, condition, &decision.witness);
    decision.cost = solver->work - before;
    Arena *arena = solver->precedents->arena;
    if (has_shape && decision.answer != ANSWER_YES)
        map_put(arena, by_shape, &shape, sizeof shape,
                arena_copy(arena, &decision, sizeof decision));
    return decision;
}

static const Decision *decide(Solver *solver, Budget *budget, Map *known, Map *by_shape,
                              Method *method, Term condition) {
    Decision *decision = map_get_pointer(known, condition);
    if (!decision) {
        decision = NEW(solver->arena, Decision);
        *decision = decide_anew(solver, by_shape, method, condition);
        map_put_pointer(solver->arena, known, condition, decision);
    }
    if (budget && !map_get_pointer(&budget->paid, decision)) {
        map_put_pointer(solver->arena, &budget->paid, decision, decision);
        budget->work_left -= decision->cost;
        budget->hard_questions += method == decide_by_z3 && decision->answer == ANSWER_TOO_HARD;
    }
    return decision;
}

bool solver_refutes(Solver *solver, Budget *budget, Term condition) {
    return decide(solver, budget, &solver->refutations, &solver->precedents->refutations,
                  decide_by_elimination, condition)
               ->answer == ANSWER_NO;
}

static Answer find_values(Solver *solver, Budget *budget, Term condition, Valuation *witness) {
    if (budget->work_left <= 0)
        return ANSWER_OVER_BUDGET;
    const Decision *decision =
        decide(solver, budget, &solver->guesses, NULL, decide_by_guessing, condition);
    if (decision->answer != ANSWER_YES && budget->hard_questions < MAX_HARD_QUESTIONS)
        decision = decide(solver, budget, &solver->decisions, &solver->precedents->decisions,
                          decide_by_z3, condition);
    EACH(binding, &decision->witness)
        PUSH(solver->arena, witness, *binding);
    return decision->answer;
}

// The iteration that a term shifts by, in a loop that doubles or halves a stride; or NULL.
static Term shift_count(Term term) {
    if (!(term->depends & DEPENDS_ITERATION))
        return NULL;
    if (term->kind == TERM_SHIFT_LEFT || term->kind == TERM_SHIFT_RIGHT) {
        Parts amount = term_summands(&term->operands[1]);
        if (amount.count == 1 && amount.items[0]->kind == TERM_SYMBOL &&
            (amount.items[0]->depends & DEPENDS_ITERATION))
            return amount.items[0];
    }
    for (size_t index = 0; index < term->count; index++) {
        Term count = shift_count(term->operands[index]);
        if (count)
            return count;
    }
    return NULL;
}

// Such a loop has few iterations, and each on its own is linear.
static Answer ask_instances(Solver *solver, Budget *budget, Term condition, Valuation *witness,
                            int *instances_left) {
    if (term_is_constant(condition) || solver_refutes(solver, budget, condition))
        return term_is(condition, 1) ? ANSWER_YES : ANSWER_NO;
    Term count = shift_count(condition);
    if (!count)
        return find_values(solver, budget, condition, witness);
    Answer all = ANSWER_NO;
    for (int64_t value = count->range.low; value <= count->range.high && value <= MAX_SHIFT_COUNT;
         value++) {
        Term instance =
            term_substitute(solver->terms, condition, count, term_constant(solver->terms, value));
        if (!term_is(instance, 0) && --*instances_left < 0)
            return ANSWER_TOO_HARD;
        Answer answer = ask_instances(solver, budget, instance, witness, instances_left);
        if (answer == ANSWER_YES) {
            PUSH(solver->arena, witness, (Binding){count, value});
            return answer;
        }
        all = answer > all ? answer : all;
    }
    return all;
}

Answer solver_ask(Solver *solver, Budget *budget, Term condition, Valuation *witness) {
    int instances_left = MAX_INSTANCES;
    *witness = (Valuation){0};
    return ask_instances(solver, budget, condition, witness, &instances_left);
}
