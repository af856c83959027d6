// Gives each entry point a solver, each topic a budget, and each unknown answer a gap.
#include "analysis/ask.h"

#include "base/limits.h"

static Smt *smt_of(const Engine *engine) {
    static const char key = 0;
    return unit_attachment(engine, &key, sizeof(Smt));
}

static Precedents *precedents_of(const Engine *engine) {
    static const char key = 0;
    Precedents *precedents = unit_attachment(engine, &key, sizeof *precedents);
    precedents->arena = engine->unit->arena;
    return precedents;
}

void solver_close(const Engine *engine) {
    smt_close(smt_of(engine));
}

Solver *solver_of(const Engine *engine) {
    static const char key = 0;
    Solver *solver = engine_attachment(engine, &key, sizeof *solver);
    if (!solver->terms)
        *solver = (Solver){.arena = engine->arena,
                           .terms = engine->terms,
                           .smt = smt_of(engine),
                           .precedents = precedents_of(engine)};
    return solver;
}

static Budget *budget_of(const Engine *engine, Topic topic) {
    static const char key = 0;
    Map *budgets = engine_attachment(engine, &key, sizeof *budgets);
    uintptr_t name[] = {(uintptr_t)topic.claim,
                        (uintptr_t)(topic.launch ? topic.launch->run : NULL),
                        (uintptr_t)topic.site.function, topic.site.location.offset};
    Budget *budget = map_get(budgets, name, sizeof name);
    if (!budget) {
        budget = arena_copy(engine->arena, &(Budget){.work_left = WORK_PER_TOPIC}, sizeof *budget);
        map_put(engine->arena, budgets, name, sizeof name, budget);
    }
    return budget;
}

void record_unknown(const Engine *engine, Topic topic, Answer answer) {
    if (answer == ANSWER_TOO_HARD)
        record_gap(engine, GAP_PRECISION, topic.site, NULL,
                   "the arithmetic is too hard to decide whether %s", topic.claim);
    else if (answer == ANSWER_OVER_BUDGET)
        record_gap(engine, GAP_BUDGET, topic.site, NULL,
                   "it takes too much work to decide whether %s", topic.claim);
}

bool find_witness(const Engine *engine, Topic topic, Term condition, Valuation *witness) {
    Answer answer = solver_ask(solver_of(engine), budget_of(engine, topic), condition, witness);
    record_unknown(engine, topic, answer);
    return answer == ANSWER_YES;
}

bool is_impossible(const Engine *engine, Term condition) {
    return solver_refutes(solver_of(engine), NULL, condition);
}
